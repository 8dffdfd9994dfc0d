// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/giving.h"

#include "base/per_thread.h"
#include "engine/stacks/thread.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/stubs/runtime_calls.h"

static Addr* operations_in_use; // by thread: those of the block that is being finalised

// How many arguments it has is not known. A spare register keeps no block alive unless the
// runtime's memory has the same word.
static void before_keeper(const Edge* edge, const Registers* registers, const void* data)
{
   for (UInt i = 0; i < N_ARGUMENT_REGISTERS; i++)
      if (!value_is_in_heap(guest_argument(registers, i)))
         stub_listener->given(guest_argument(registers, i));
}

static void before_keeper_of_many(const Edge* edge, const Registers* registers, const void* data)
{
   const Addr* pointers = (const Addr*)guest_argument(registers, 0);
   Int n = (Int)guest_argument(registers, 1);
   if (n > 0 && guest_is_readable((Addr)pointers, n * sizeof(Addr)))
      for (Int i = 0; i < n; i++)
         stub_listener->given(pointers[i]);
}

// A dead block still leads its finaliser to its operations, which that may then free.
static void on_custom_block(const RuntimeCall* call)
{
   Addr operations = guest_argument(call->registers, 0);
   if (stub_listener->given(operations))
      stub_listener->awaited(operations, 1);
}

void ocaml_giving_begin_finaliser(Addr value)
{
   operations_in_use[thread_running()] = custom_operations(value);
}

void ocaml_giving_end_finaliser(void)
{
   stub_listener->awaited(operations_in_use[thread_running()], -1);
}

// The functions of api.c keep only values and roots, and these others keep nothing. Any
// of the rest may keep one, as caml_register_code_fragment does.
static Bool may_keep_pointer(const Function* function)
{
   const HChar* const* borrowers =
      NAMES("caml_stat_*", "caml_serialize_*", "caml_deserialize_*", "caml_hash_*", "caml_MD5*",
            "caml_*putblock", "caml_*getblock", "caml_named_value*", "caml_convert_flag_list*",
            "caml_ba_*", "caml_get_domain_state*", "caml_page_table_*", "caml_create_*");
   return ocaml_origin(function) == ORIGIN_RUNTIME && function->glue == GLUE_NONE &&
          !ocaml_api_of(function)->name && !ocaml_name_matches(function->symbol->name, borrowers);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook one = {"pointer is given", HOOK_STUB, before_keeper, NULL};
   static const Hook many = {"pointer is given", HOOK_STUB, before_keeper_of_many, NULL};
   const Function* caller = edge->spot->function;
   if (!edge->is_entry || ocaml_origin(caller) != ORIGIN_FOREIGN || ocaml_is_in_runtime(caller) ||
       !may_keep_pointer(edge->callee))
      return;
   Bool takes_array =
      ocaml_name_matches(edge->callee->symbol->name,
                         NAMES("caml_register_frametables*", "caml_register_dyn_globals*"));
   edge_add_hook(edge, takes_array ? &many : &one, NULL);
}

void ocaml_giving_init(void)
{
   operations_in_use = NEW_PER_THREAD(Addr);
   ocaml_observe_runtime_calls(API_MAKES_CUSTOM, on_custom_block);
   edges_observe(STAGE_READ, on_edge);
}
