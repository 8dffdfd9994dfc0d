// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/kinds.h"

#include "engine/stacks/backtrace.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"

static Addr integer_operations[3];

static Bool is_boxed_integer(Addr value, UWord header)
{
   for (UInt i = 0; header_words(header) == 2 && i < COUNT_OF(integer_operations); i++)
      if (*(const Addr*)value == integer_operations[i])
         return True;
   return False;
}

BlockKind ocaml_kind_of_special(Addr value, UWord header)
{
   switch (header_tag(header)) {
   case CLOSURE_TAG:
   case INFIX_TAG:
      return BLOCK_CLOSURE;
   case ABSTRACT_TAG:
      return BLOCK_ABSTRACT;
   case STRING_TAG:
      return BLOCK_STRING;
   case DOUBLE_TAG:
      return BLOCK_FLOAT;
   case DOUBLE_ARRAY_TAG:
      return BLOCK_FLOAT_ARRAY;
   case CUSTOM_TAG:
      return is_boxed_integer(value, header) ? BLOCK_BOXED_INTEGER : BLOCK_CUSTOM;
   default:
      return BLOCK_RECORD;
   }
}

static void note_maker(Spot* spot, Bool is_of_arrays)
{
   Site* site = ocaml_site_of(spot);
   *(is_of_arrays ? &site->makes_arrays : &site->makes_ephemerons) = True;
}

static void on_primitive(const Edge* edge, const Registers* registers, const void* is_of_arrays)
{
   note_maker(stack_user_spot(), is_of_arrays != NULL);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"kind of block", HOOK_HEAP, on_primitive, NULL};
   static const HChar* const arrays[] = {"caml_make_vect",    "caml_array_make",   "caml_array_sub",
                                         "caml_array_append", "caml_array_concat", NULL};
   static const HChar* const ephemerons[] = {"caml_ephe_create", "caml_weak_create", NULL};
   Bool is_of_arrays = ocaml_runtime_function_among(edge->callee, arrays);
   if (!is_of_arrays && !ocaml_runtime_function_among(edge->callee, ephemerons))
      return;
   if (edge->user_spot)
      note_maker(edge->user_spot, is_of_arrays);
   else
      edge_add_hook(edge, &hook, is_of_arrays ? arrays : NULL);
}

void ocaml_kinds_init(void)
{
   integer_operations[0] = ocaml_variable("caml_int64_ops");
   integer_operations[1] = ocaml_variable("caml_int32_ops");
   integer_operations[2] = ocaml_variable("caml_nativeint_ops");
   edges_observe(STAGE_READ, on_edge);
}
