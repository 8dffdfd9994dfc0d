// SPDX-License-Identifier: GPL-2.0-or-later
// Each make_ stub hands over one object, in a way of its own. Blocks are cleared, since an old
// pointer in one would keep another alive.
#include <caml/alloc.h>
#include <caml/bigarray.h>
#include <caml/custom.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct node {
   char* payload;
   value closure;
};

#define Node(v) (*(struct node**)Data_custom_val(v))
#define OPERATIONS(finaliser) static struct custom_operations ops = {"fates", finaliser}

static struct node* new_node(size_t payload)
{
   struct node* node = calloc(1, sizeof *node);
   node->payload = payload ? calloc(1, payload) : NULL;
   return node;
}

static value wrap(struct custom_operations* ops, void* pointer)
{
   value v = caml_alloc_custom(ops, sizeof pointer, 0, 1);
   Node(v) = pointer;
   return v;
}

static void free_all(value v)
{
   free(Node(v)->payload);
   free(Node(v));
}

static void free_outer(value v)
{
   free(Node(v));
}

static void unmap(value v)
{
   munmap(Node(v), 8192);
}

static void free_with_root(value v)
{
   caml_remove_generational_global_root(&Node(v)->closure);
   free_all(v);
}

value make_nested(value unit)
{
   OPERATIONS(free_all);
   return wrap(&ops, new_node(1000));
}

value make_half_freed(value unit)
{
   OPERATIONS(free_outer);
   return wrap(&ops, new_node(1000));
}

value make_grown(value unit)
{
   OPERATIONS(free_all);
   return wrap(&ops, new_node(0));
}

value make_grown_half_freed(value unit)
{
   OPERATIONS(free_outer);
   return wrap(&ops, new_node(0));
}

value grow(value v)
{
   Node(v)->payload = memset(realloc(Node(v)->payload, 3000), 0, 3000);
   return Val_unit;
}

value make_mapped(value unit)
{
   OPERATIONS(unmap);
   return wrap(&ops, mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

value make_with_root(value closure)
{
   OPERATIONS(free_with_root);
   struct node* node = new_node(0);
   node->closure = closure;
   caml_register_generational_global_root(&node->closure);
   return wrap(&ops, node);
}

value make_abstract(value unit)
{
   value v = caml_alloc(1, Abstract_tag);
   *(void**)Data_abstract_val(v) = calloc(1, 100);
   return v;
}

value free_abstract(value v)
{
   free(*(void**)Data_abstract_val(v));
   return Val_unit;
}

value make_finalised_in_ocaml(value unit)
{
   void* pointer = calloc(1, 100);
   value v = caml_alloc(1, Abstract_tag);
   *(void**)Data_abstract_val(v) = pointer;
   return v;
}

value make_tagged(value unit)
{
   return (value)calloc(1, 100) | 1;
}

intnat make_unboxed(value unit)
{
   return (intnat)calloc(1, 100);
}

value make_unboxed_bytecode(value unit)
{
   return caml_copy_nativeint((intnat)calloc(1, 100));
}

value make_outside_bigarray(value unit)
{
   return caml_ba_alloc_dims(CAML_BA_UINT8 | CAML_BA_C_LAYOUT, 1, calloc(1, 100), (intnat)100);
}

// C keeps these too, in a global list.
value make_listed(value unit)
{
   static void* volatile list;
   void** cell = calloc(1, 100);
   *cell = list;
   list = cell;
   return caml_copy_nativeint((intnat)cell);
}

// The only pointer to each is to its last word, far from its start.
value make_linked(value unit)
{
   static void* volatile list;
   void** link = (void**)calloc(251, sizeof(void*)) + 250;
   *link = list;
   list = link;
   return caml_copy_nativeint((intnat)(link - 250));
}

static void free_nothing(value v)
{
}

value make_with_prefix(value unit)
{
   OPERATIONS(free_nothing);
   return wrap(&ops, (char*)malloc(24) + 16);
}

value make_in_cycle(value closure)
{
   OPERATIONS(free_with_root);
   struct node* node = new_node(0);
   node->closure = closure;
   caml_register_generational_global_root(&node->closure);
   return wrap(&ops, node);
}

value make_wild(value unit)
{
   OPERATIONS(NULL);
   return wrap(&ops, (void*)0x123456789ab0);
}

// Gives the block an impossible size, and its neighbour a wild field.
value corrupt(value pair)
{
   Field(pair, 0) = 0x123456789ab0;
   ((header_t*)Field(pair, 1))[-1] |= (header_t)0xffffff << 20;
   return Val_unit;
}

// calloc leaves pointers to its neighbours in the registers, which a crash keeps.
__attribute__((noipa, zero_call_used_regs("all"))) static void clear_registers(void)
{
}

value crash(value unit)
{
   clear_registers();
   __builtin_trap();
}
