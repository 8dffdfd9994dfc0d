// SPDX-License-Identifier: GPL-2.0-or-later
// Each stub breaks a rule in a way that does no harm unless a collection runs. It takes a young
// string.
#define _GNU_SOURCE
#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/custom.h>
#include <caml/memory.h>
#include <caml/threads.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HELPER static __attribute__((noinline))

HELPER value pair_of(value first, value second)
{
   value pair = caml_alloc_small(2, 0); // could move
   Field(pair, 0) = first;
   Field(pair, 1) = second;
   return pair;
}

value stale_in_helper(value text)
{
   CAMLparam1(text);
   CAMLreturn(pair_of(text, text));
}

value stale_in_printf(value text)
{
   char copy[64];
   const char* bytes = String_val(text);
   caml_copy_double(1);
   snprintf(copy, sizeof copy, "<%s>", bytes);
   return caml_copy_string(copy);
}

value stale_in_system_call(value text)
{
   const char* path = String_val(text);
   caml_copy_double(1);
   return Val_bool(access(path, F_OK) == 0);
}

value stale_after_callback(value text)
{
   caml_callback(*caml_named_value("idle"), Val_unit);
   free(strdup("in between"));
   return Val_int(Byte_u(text, 0));
}

value copies_from_the_heap(value text)
{
   CAMLparam1(text);
   CAMLreturn(caml_copy_string(String_val(text)));
}

value registers_too_late(value text)
{
   caml_copy_double(1);
   CAMLparam1(text);
   CAMLreturn(caml_copy_double(2));
}

value stale_but_old(value text)
{
   value large = caml_alloc_string(10000);
   caml_copy_double(1);
   return large;
}

static struct custom_operations operations = {"box"};

value keeps_in_custom_block(value text)
{
   CAMLparam1(text);
   value box = caml_alloc_custom(&operations, sizeof(value), 0, 1);
   *(value*)Data_custom_val(box) = text; // kept
   CAMLreturn(box);
}

value opens_box(value box)
{
   return Val_int(Byte_u(*(value*)Data_custom_val(box), 0)); // used
}

value overruns_string(value text)
{
   volatile size_t length = 6;
   value copy = caml_alloc_string(4);
   memset(Bytes_val(copy), 'a', length);
   return Val_unit;
}

value stores_c_integer(value text)
{
   value pair = caml_alloc_tuple(2);
   Store_field(pair, 0, 42);
   Store_field(pair, 0, Val_unit);
   return pair;
}

HELPER long forgets_camlreturn(value text)
{
   CAMLparam1(text);
   return caml_string_length(text);
}

value dangles_in_helper(value text)
{
   CAMLparam0();
   CAMLreturn(Val_long(forgets_camlreturn(text)));
}

value loses_what_asprintf_made(value text)
{
   char* made;
   return asprintf(&made, "%s!", String_val(text)) < 0 ? Val_unit : caml_copy_string(made);
}

static void* registers_without_the_lock(void* unused)
{
   static value root = Val_unit;
   caml_c_thread_register();
   caml_remove_generational_global_root(&root);
   caml_c_thread_unregister();
   return NULL;
}

value starts_careless_thread(value text)
{
   pthread_t thread;
   caml_release_runtime_system();
   pthread_create(&thread, NULL, registers_without_the_lock, NULL);
   pthread_join(thread, NULL);
   caml_acquire_runtime_system();
   return Val_unit;
}

value stale_in_strtol(value text)
{
   const char* digits = String_val(text);
   caml_copy_double(1);
   return Val_long(strtol(digits, NULL, 10));
}

value stale_in_array(value text)
{
   value arguments[] = {text, caml_copy_double(1)};
   return caml_callbackN(*caml_named_value("pair"), 2, arguments);
}

value stale_in_new_root(value text)
{
   static value root;
   caml_copy_double(1);
   root = text;
   caml_register_generational_global_root(&root);
   caml_remove_generational_global_root(&root);
   return Val_unit;
}

value stale_once_unregistered(value text)
{
   static value root;
   root = text;
   caml_register_global_root(&root);
   caml_remove_global_root(&root);
   caml_copy_double(1);
   return Val_int(Byte_u(root, 0));
}

value copies_values(value text)
{
   CAMLparam1(text);
   volatile size_t size = 2 * sizeof(value);
   value large = caml_alloc(300, 0);
   memcpy((void*)large, (value[]){text, text}, size);
   CAMLreturn(large);
}

value caml_fill_bytes(value bytes, value offset, value length, value byte);

// So that it does not crash, the runtime makes what is left in the field odd.
value modifies_unset_field(value text)
{
   value old = caml_alloc_shr(1, 0);
   caml_fill_bytes(old, Val_int(0), Val_int(1), Val_int(1));
   caml_modify(&Field(old, 0), Val_unit);
   return Val_unit;
}

value overruns_with_sprintf(value text)
{
   volatile int number = 12345;
   sprintf((char*)Bytes_val(caml_alloc_string(4)), "%d.", number);
   return Val_unit;
}

value passes_c_integer(value text)
{
   return caml_callback(*caml_named_value("idle"), 42);
}

static value* left_registered;

value leaves_root_on_stack(value text)
{
   left_registered = &text;
   caml_register_global_root(&text);
   return Val_unit;
}

value removes_that_root(value text)
{
   caml_remove_global_root(left_registered);
   return Val_unit;
}

static void* never_registers(void* unused)
{
   static value root = Val_unit;
   caml_remove_generational_global_root(&root);
   return NULL;
}

value starts_unregistered_thread(value text)
{
   pthread_t thread;
   caml_release_runtime_system();
   pthread_create(&thread, NULL, never_registers, NULL);
   pthread_join(thread, NULL);
   caml_acquire_runtime_system();
   return Val_unit;
}
