// SPDX-License-Identifier: GPL-2.0-or-later
#include <caml/alloc.h>
#include <caml/bigarray.h>
#include <caml/callback.h>
#include <caml/custom.h>
#include <caml/memory.h>
#include <caml/minor_gc.h>
#include <caml/mlvalues.h>
#include <stdlib.h>

#define Pointer(v) (*(void**)Data_custom_val(v))

extern void caml_minor_collection(void);

static void free_flat(value v)
{
   free(Pointer(v));
}

static void free_nested(value v)
{
   free(*(void**)Pointer(v));
   free(Pointer(v));
}

static struct custom_operations flat = {.identifier = "test.flat", .finalize = free_flat};
static struct custom_operations nested = {.identifier = "test.nested", .finalize = free_nested};

static value wrap(size_t declared, size_t owned)
{
   value v = caml_alloc_custom_mem(&flat, sizeof(void*), declared);
   Pointer(v) = malloc(owned);
   return v;
}

value caml_named_like_the_runtime(value unit)
{
   return wrap(100, 200);
}

value make_nested(value unit)
{
   void** outer = calloc(2, 8);
   outer[0] = malloc(1000);
   value v = caml_alloc_custom(&nested, sizeof(void*), 0, 1);
   Pointer(v) = outer;
   return v;
}

value fill_after_collection(value unit)
{
   CAMLparam0();
   CAMLlocal1(v);
   v = caml_alloc_custom_mem(&flat, sizeof(void*), 300);
   Pointer(v) = NULL;
   caml_minor_collection();
   for (int i = 0; i < 100; i++)
      caml_alloc_string(40);
   Pointer(v) = malloc(300);
   CAMLreturn(v);
}

value make_with_alloc_final(value unit)
{
   value v = caml_alloc_final(1, free_flat, 1, 1000);
   Pointer(v) = malloc(40);
   return v;
}

value grow_block(value v)
{
   Pointer(v) = realloc(Pointer(v), 4000);
   return Val_unit;
}

value make_list(value length)
{
   CAMLparam0();
   CAMLlocal3(list, head, cell);
   for (long i = 0; i < Long_val(length); i++) {
      head = wrap(4000, 24);
      cell = caml_alloc_tuple(2);
      Store_field(cell, 0, head);
      Store_field(cell, 1, list);
      list = cell;
   }
   CAMLreturn(list);
}

value deliver_by_callback(value closure)
{
   CAMLparam1(closure);
   for (int i = 0; i < 10; i++) {
      value v = wrap(50, 50);
      caml_callback(closure, v);
   }
   CAMLreturn(Val_unit);
}

value make_aligned_bigarray(value unit)
{
   void* data = NULL;
   if (posix_memalign(&data, 64, 640) != 0)
      abort();
   return caml_ba_alloc_dims(CAML_BA_CHAR | CAML_BA_C_LAYOUT | CAML_BA_MANAGED, 1, data, 640L);
}

value make_nativeint(value unit)
{
   return caml_copy_nativeint((intnat)malloc(72));
}

value rebox_nativeint(value v)
{
   return caml_copy_nativeint(Nativeint_val(v));
}

value free_nativeint(value v)
{
   free((void*)Nativeint_val(v));
   return Val_unit;
}

value use_scratch_memory(value unit)
{
   void* volatile scratch = malloc(64);
   free(scratch);
   return caml_copy_int64(42);
}

value seven_native(value a, value b, value c, value d, value e, value f, value g)
{
   return g;
}

value seven_bytecode(value* arguments, int count)
{
   return arguments[count - 1];
}
