// SPDX-License-Identifier: GPL-2.0-or-later
// Each stub breaks one rule if `wrong` is true, and keeps it otherwise.
#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <caml/signals.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Enough for at least one minor collection.
static __attribute__((noinline)) void allocate_much(void)
{
   for (int i = 0; i < 3000; i++)
      caml_alloc_string(800);
}

value reads_stale(value wrong, value pair)
{
   value unrooted = pair;
   CAMLparam1(pair);
   allocate_much();
   volatile value field = Field(Bool_val(wrong) ? unrooted : pair, 1);
   (void)field;
   CAMLreturn(Val_unit);
}

value copies_from_stale(value wrong, value text)
{
   CAMLparam1(text);
   const char* bytes = String_val(text);
   mlsize_t length = caml_string_length(text);
   char* copy = malloc(length);
   allocate_much();
   memcpy(copy, Bool_val(wrong) ? bytes : String_val(text), length);
   __asm__ volatile("" : : "r"(copy) : "memory");
   free(copy);
   CAMLreturn(Val_unit);
}

value has_stale_copied(value wrong, value text)
{
   CAMLparam1(text);
   char own[1000];
   memcpy(own, String_val(text), sizeof own);
   for (int i = 0; i < 2100; i++)
      text = caml_alloc_initialized_string(sizeof own, Bool_val(wrong) ? String_val(text) : own);
   CAMLreturn(Val_unit);
}

value stores_stale(value wrong, value unit)
{
   CAMLparam0();
   CAMLlocal2(rooted, pair);
   value unrooted = rooted = caml_copy_string("first");
   allocate_much();
   pair = caml_alloc_tuple(2);
   Store_field(pair, 0, Bool_val(wrong) ? unrooted : rooted);
   Store_field(pair, 0, Val_unit);
   CAMLreturn(Val_unit);
}

value initialises_with_stale(value wrong, value unit)
{
   CAMLparam0();
   CAMLlocal1(rooted);
   value unrooted = rooted = caml_copy_string("first");
   allocate_much();
   volatile value* fields = (volatile value*)caml_alloc_small(1, 0);
   fields[0] = Bool_val(wrong) ? unrooted : rooted;
   fields[0] = Val_unit;
   CAMLreturn(Val_unit);
}

value returns_stale(value wrong, value unit)
{
   CAMLparam0();
   CAMLlocal1(rooted);
   value unrooted = rooted = caml_copy_string("result");
   allocate_much();
   CAMLreturn(Bool_val(wrong) ? unrooted : rooted);
}

value stale_after_callback(value wrong, value closure, value pair)
{
   value unrooted = pair;
   CAMLparam2(closure, pair);
   caml_callback(closure, Val_unit);
   volatile value field = Field(Bool_val(wrong) ? unrooted : pair, 1);
   (void)field;
   CAMLreturn(Val_unit);
}

value reads_unlocked(value wrong, value text)
{
   CAMLparam1(text);
   char* copy = strdup(String_val(text));
   caml_enter_blocking_section();
   size_t length = strlen(Bool_val(wrong) ? String_val(text) : copy);
   caml_leave_blocking_section();
   free(copy);
   CAMLreturn(Val_long(length));
}

value calls_runtime_unlocked(value wrong, value text)
{
   CAMLparam1(text);
   caml_enter_blocking_section();
   mlsize_t length = Bool_val(wrong) ? caml_string_length(text) : 0;
   caml_leave_blocking_section();
   CAMLreturn(Val_long(length));
}

value system_call_unlocked(value wrong, value buffer)
{
   CAMLparam1(buffer);
   char own[16];
   int file = open("/dev/zero", O_RDONLY);
   caml_enter_blocking_section();
   ssize_t length = read(file, Bool_val(wrong) ? (char*)Bytes_val(buffer) : own, sizeof own);
   caml_leave_blocking_section();
   close(file);
   CAMLreturn(Val_long(length));
}

// Right, and under a small minor heap it meets each old address again in every possible way.
static value tree(value leaf, value closure, int depth)
{
   CAMLparam2(leaf, closure);
   CAMLlocal3(left, right, made);
   if (depth == 0) {
      made = caml_callback(closure, leaf);
      left = caml_copy_string("a leaf, with a name of some length");
      value pair = caml_alloc_tuple(2);
      Store_field(pair, 0, Field(made, strlen(String_val(left)) % 2));
      Store_field(pair, 1, Field(Field(made, 1), 0));
      CAMLreturn(pair);
   }
   left = tree(leaf, closure, depth - 1);
   right = tree(Field(left, 1), closure, depth - 1);
   const char* names[] = {"one", "two", NULL};
   made = caml_copy_string_array(names);
   value node = caml_alloc_small(3, 0);
   Field(node, 0) = Field(made, strlen(String_val(Field(made, 1))) % 2);
   Field(node, 1) = Field(right, 0);
   Field(node, 2) = left;
   CAMLreturn(node);
}

value builds_a_tree(value leaf, value closure, value depth)
{
   return tree(leaf, closure, Int_val(depth));
}

struct handler {
   long id;
   value closure;
};

value frees_the_cell_of_a_root(value wrong, value closure)
{
   struct handler* handler = malloc(sizeof *handler);
   handler->closure = Val_unit;
   caml_register_global_root(&handler->closure);
   if (!Bool_val(wrong))
      caml_remove_global_root(&handler->closure);
   free(handler);
   return Val_unit;
}

value loses_a_root(value wrong, value closure)
{
   static struct handler* kept[10];
   static int n_kept;
   struct handler* handler = malloc(sizeof *handler);
   handler->closure = closure;
   caml_register_generational_global_root(&handler->closure);
   *(struct handler* volatile*)&kept[n_kept++] = Bool_val(wrong) ? NULL : handler;
   return Val_unit;
}
