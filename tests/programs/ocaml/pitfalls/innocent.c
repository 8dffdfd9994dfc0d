// SPDX-License-Identifier: GPL-2.0-or-later
// Correct stubs that a careless rule would flag. Each takes a young string, and returns something.
#define _GNU_SOURCE
#include <caml/alloc.h>
#include <caml/bigarray.h>
#include <caml/callback.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/threads.h>
#include <caml/version.h>
#include <caml/weak.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HELPER static __attribute__((noinline))

HELPER void allocate(void)
{
   caml_copy_string("something");
}

value leaves_a_dead_value(value text)
{
   volatile value dead = text;
   long first = Byte_u(dead, 0);
   allocate();
   return Val_long(first + (dead != Val_unit));
}

value rebases_a_pointer(value text)
{
   CAMLparam1(text);
   const char *start = String_val(text), *at = strchr(start, 'x'), *end = start + strlen(start);
   long sum = 0;
   for (int i = 0; i < 3; i++) {
      allocate();
      at = String_val(text) + (at - start);
      end = String_val(text) + (end - start);
      start = String_val(text);
      sum += *at + end[-1];
   }
   CAMLreturn(Val_long(sum));
}

value parses_between_allocations(value text)
{
   CAMLparam1(text);
   long sum = 0;
   char* end = (char*)String_val(text);
   for (int i = 0; i < 3; i++) {
      allocate();
      sum += strtol(String_val(text) + 1, &end, 10);
      sum += strtol(String_val(text), &end, 2) + *end;
   }
   CAMLreturn(Val_long(sum));
}

struct span {
   const char *start, *end;
};

HELPER long span_sum(const struct span* span)
{
   return span->start[0] + span->end[-1];
}

// As zlib's stream is: it holds old pointers between calls, and gets new ones before each use.
value refills_a_struct(value text)
{
   static struct span kept;
   struct span fresh = {String_val(text), String_val(text) + 2};
   long sum = 0;
   CAMLparam1(text);
   kept.start = fresh.start;
   kept.end = fresh.end;
   sum += span_sum(&kept);
   allocate();
   fresh = (struct span){String_val(text), String_val(text) + 2};
   volatile size_t size = sizeof fresh;
   memcpy(&kept, &fresh, size);
   CAMLreturn(Val_long(sum + span_sum(&kept)));
}

// Only the distance between the two old pointers is used, and memcpy has copied one of them.
value rebases_kept_pointers(value text)
{
   static const char* volatile start, * volatile at;
   CAMLparam1(text);
   allocate();
   long sum = *(String_val(text) + (at - start));
   start = String_val(text);
   at = start + 1;
   allocate();
   const char* copy;
   volatile size_t size = sizeof copy;
   memcpy(&copy, (const void*)&start, size);
   CAMLreturn(Val_long(sum + *(String_val(text) + (at - copy))));
}

HELPER void fill(value* root)
{
   *root = caml_copy_string("filled");
   allocate();
}

value roots_of_every_kind(value text)
{
   static value plain, generational;
   CAMLparam1(text);
   CAMLlocal1(one);
   CAMLlocalN(several, 3);
   value* cell = malloc(sizeof *cell);
   plain = generational = *cell = text;
   caml_register_global_root(&plain);
   caml_register_generational_global_root(&generational);
   caml_register_global_root(cell);
   fill(&one);
   fill(&plain);
   caml_modify_generational_global_root(&generational, one);
   for (int i = 0; i < 3; i++)
      fill(&several[i]);
   caml_remove_global_root(cell);
   long sum = Byte_u(*cell, 0) + Byte_u(plain, 0) + Byte_u(generational, 0) + Byte_u(one, 0) +
              Byte_u(several[0], 0);
   free(cell);
   caml_remove_global_root(&plain);
   caml_remove_generational_global_root(&generational);
   CAMLreturn(Val_long(sum));
}

HELPER value nest(value text, int depth)
{
   CAMLparam1(text);
   CAMLlocal1(tail);
   tail = depth > 0 ? nest(text, depth - 1) : Val_emptylist;
   value cell = caml_alloc_small(2, 0);
   Field(cell, 0) = text;
   Field(cell, 1) = tail;
   CAMLreturn(cell);
}

value recurses_deeply(value text)
{
   return nest(text, 400);
}

value fills_new_blocks(value text)
{
   CAMLparam1(text);
   CAMLlocal2(pair, large);
   pair = caml_alloc_tuple(2);
   Field(pair, 0) = text;
   Field(pair, 1) = Atom(0);
   value unmoved = pair;
   caml_alloc(0, 0);
   large = caml_alloc_shr(300, 0);
   for (int i = 0; i < 300; i++)
      caml_initialize(&Field(large, i), unmoved);
   value numbers = caml_alloc_small(2, Double_array_tag);
   Store_double_field(numbers, 0, 2);
   allocate();
   Field(large, 1) = Val_int(1);
   CAMLreturn(large);
}

value drops_an_unfilled_block(value text)
{
   caml_alloc_small(2, 0);
   caml_failwith("dropped");
}

value uses_fields_as_scratch(value text)
{
   value numbers = caml_alloc_tuple(4);
   volatile value* fields = (volatile value*)numbers;
   for (int i = 0; i < 4; i++)
      fields[i] = 2 * i + 2;
   for (int i = 0; i < 4; i++)
      fields[i] = Val_long(fields[i]);
   return numbers;
}

value copies_the_terminator(value text)
{
   CAMLparam1(text);
   size_t length = caml_string_length(text);
   value copy = caml_alloc_string(length);
   snprintf((char*)Bytes_val(copy), length + 1, "%s", String_val(text));
   memcpy(Bytes_val(copy), String_val(text), length + 1);
   CAMLreturn(copy);
}

static jmp_buf escape;

HELPER void jump(value text)
{
   if (caml_string_length(text) > 0)
      longjmp(escape, 1);
}

value survives_longjmp(value text)
{
   CAMLparam1(text);
   if (!setjmp(escape))
      jump(text);
   allocate();
   CAMLreturn(text);
}

static value* sorted_text;

static int by_letter(const void* a, const void* b)
{
   caml_callback(*caml_named_value("collect"), Val_unit);
   return Byte_u(*sorted_text, *(const int*)a) - Byte_u(*sorted_text, *(const int*)b);
}

value calls_back_from_qsort(value text)
{
   CAMLparam1(text);
   int order[] = {2, 0, 1};
   sorted_text = &text;
   qsort(order, 3, sizeof *order, by_letter);
   value result = caml_callback_exn(*caml_named_value("raise"), text);
   CAMLreturn(Is_exception_result(result) ? Field(Extract_exception(result), 1) : text);
}

value keeps_a_cache(value text)
{
   static struct entry {
      struct entry* next;
      char* name;
   }* volatile cache;
   static char* volatile aligned;
   struct entry* entry = malloc(sizeof *entry);
   *entry = (struct entry){cache, strdup(String_val(text))};
   cache = entry;
   if (!aligned)
      aligned = (char*)(((uintptr_t)malloc(200) + 64) & ~(uintptr_t)63);
   return Val_unit;
}

#define Owned(v) (*(char**)Data_custom_val(v))

static void free_owned(value owner)
{
   caml_stat_free(Owned(owner));
}

static struct custom_operations owner_operations = {"owner", free_owned};

value make_owner(value text)
{
   char* copy = caml_stat_strdup(String_val(text));
   value owner = caml_alloc_custom(&owner_operations, sizeof(char*), 0, 1);
   Owned(owner) = copy;
   return owner;
}

// It does not register the owner, but its caller goes on to use that.
value reads_owned(value owner)
{
   return caml_copy_string(Owned(owner));
}

struct shared {
   int references;
   char name[200];
};

static void drop_reference(struct shared* shared)
{
   if (--shared->references == 0)
      free(shared);
}

static void finalise_shared(value owner)
{
   drop_reference((struct shared*)Owned(owner));
}

static struct custom_operations shared_operations = {"shared", finalise_shared};

value make_shared(value text)
{
   struct shared* shared = malloc(sizeof *shared);
   *shared = (struct shared){1, "shared"};
   value owner = caml_alloc_custom(&shared_operations, sizeof shared, 0, 1);
   Owned(owner) = (char*)shared;
   return owner;
}

// Nothing keeps the owner alive, but its finaliser would not free the block.
value takes_a_reference(value owner)
{
   struct shared* shared = (struct shared*)Owned(owner);
   shared->references++;
   value name = caml_copy_string(shared->name);
   drop_reference(shared);
   return name;
}

// strlen reads past a short string, and so into the freed block that comes next.
value reuses_freed_memory(value text)
{
   CAMLparam1(text);
   CAMLlocal1(owner);
   char* before = strdup(String_val(text));
   owner = make_owner(text);
   caml_callback(*caml_named_value("collect"), Val_unit);
   caml_stat_free(Owned(owner));
   Owned(owner) = NULL;
   long sum = strlen(before) + malloc_trim(0) * 0;
   char* again = strdup(String_val(text));
   sum += strlen(again);
   free(before);
   free(again);
   CAMLreturn(Val_long(sum));
}

// So does strcpy. OCaml 5 takes large blocks from malloc, so all three may share a page.
value copies_beside_the_heap(value text)
{
   enum { COUNT = 64 };
   CAMLparam1(text);
   CAMLlocal2(owners, large);
   char *before[COUNT], copy[64];
   owners = caml_alloc_tuple(COUNT);
   for (int i = 0; i < COUNT; i++) {
      before[i] = caml_stat_strdup("short");
      Store_field(owners, i, make_owner(text));
      large = caml_alloc_string(2100);
   }
   caml_callback(*caml_named_value("idle"), Val_unit);
   for (int i = 0; i < COUNT; i++) {
      caml_stat_free(Owned(Field(owners, i)));
      Owned(Field(owners, i)) = NULL;
      strcpy(copy, before[i]);
      caml_stat_free(before[i]);
   }
   CAMLreturn(caml_copy_string(copy));
}

static void* read_for_caller(void* span)
{
   return (void*)span_sum(span);
}

static void* measure_for_caller(void* text)
{
   return (void*)caml_string_length((value)text);
}

value lends_to_a_thread(value text)
{
   pthread_t thread;
   void* sum;
   struct span span = {String_val(text), String_val(text) + 2};
   pthread_create(&thread, NULL, measure_for_caller, (void*)text);
   pthread_join(thread, &sum);
   pthread_create(&thread, NULL, read_for_caller, &span);
   pthread_join(thread, &sum);
   return Val_long((long)sum);
}

static void* call_from_c_thread(void* unused)
{
   caml_c_thread_register();
   caml_acquire_runtime_system();
   caml_callback(*caml_named_value("collect"), caml_copy_string("from C"));
   caml_release_runtime_system();
   caml_c_thread_unregister();
   return NULL;
}

value works_without_the_lock(value text)
{
   CAMLparam1(text);
   CAMLlocal1(array);
   pthread_t thread;
   array = caml_ba_alloc_dims(CAML_BA_UINT8 | CAML_BA_C_LAYOUT, 1, NULL, (intnat)64);
   char *data = Caml_ba_data_val(array), *copy = caml_stat_strdup(String_val(text));
   caml_release_runtime_system();
   strcpy(data, copy);
   caml_stat_free(copy);
   pthread_create(&thread, NULL, call_from_c_thread, NULL);
   pthread_join(thread, NULL);
   caml_acquire_runtime_system();
   CAMLreturn(array);
}

value sets_the_environment(value text)
{
   char* entry;
   if (asprintf(&entry, "PITFALL=%s", String_val(text)) > 0)
      putenv(entry);
   return Val_unit;
}

value has_a_root_on_its_stack(value text)
{
   caml_register_global_root(&text);
   allocate();
   caml_callbackN(*caml_named_value("pair"), 2, (value[]){text, text});
   caml_remove_global_root(&text);
   return text;
}

value copies_fields(value text)
{
   CAMLparam1(text);
   volatile size_t size = 2 * sizeof(value);
   memcpy((void*)caml_alloc(300, 0), (value[]){Val_int(1), Val_int(2)}, size);
   value pair = caml_alloc_small(2, 0);
   memcpy((void*)pair, (value[]){text, text}, size);
   CAMLreturn(pair);
}

// The runtime puts the key in place of its stale twin. OCaml 5 has no such function.
value is_given_a_key(value text, value weak)
{
   CAMLparam1(weak);
   allocate();
#if OCAML_VERSION_MAJOR < 5
   if (caml_ephemeron_get_key(weak, 0, &text))
      CAMLreturn(text);
#endif
   CAMLreturn(Val_unit);
}

// malloc gives out again what a compaction has taken from the heap.
value reuses_the_heap(value text)
{
   enum { SIZE = 1 << 16, COUNT = 200 };
   char* volatile blocks[COUNT];
   caml_release_runtime_system();
   for (int i = 0; i < COUNT; i++)
      *(volatile char*)(blocks[i] = malloc(SIZE)) = 1;
   for (int i = 0; i < COUNT; i++)
      free(blocks[i]);
   caml_acquire_runtime_system();
   return Val_unit;
}

value takes_eight(value a, value b, value c, value d, value e, value f, value g, value h)
{
   CAMLparam2(g, h);
   allocate();
   CAMLreturn(Val_long(Byte_u(g, 0) + Byte_u(h, 0)));
}

value takes_eight_in_bytecode(value* all, int count)
{
   return takes_eight(all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7]);
}

// Native code gets bare numbers from these three, which are even.
intnat six(value text)
{
   return 6;
}

int64_t eight(value text)
{
   return 8;
}

double half(value text)
{
   return strlen(String_val(text)) / 2.0;
}

value tagged_result(value text)
{
   return Val_long(six(text));
}

value boxed_integer(value text)
{
   return caml_copy_int64(eight(text));
}

value boxed_float(value text)
{
   return caml_copy_double(half(text));
}

value never_called(value unit)
{
   return Val_unit;
}
