// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/api.h"

#include "pub_tool_seqmatch.h"

// The arguments that are values.
enum { NONE = 0, FIRST = 1, SECOND = 2, FIRST_TWO = 3, FIRST_THREE = 7, FIRST_FOUR = 15 };

enum {
   RUNS_OCAML = API_NEEDS_LOCK | API_MAY_COLLECT, // and returns an exception as a result
   ALLOCATES = API_NEEDS_LOCK | API_MAY_COLLECT | API_MAY_RAISE,
   RAISES = ALLOCATES, // pending signal handlers and finalisers run first
};

// The first row that matches applies. A row covers every version that has the function. The audit
// checks the lock and the arguments only where a row asks it to.
const ApiFunction ocaml_api[] = {
   {"caml_modify", FIRST_TWO, API_NEEDS_LOCK | API_TAKES_FIELD},
   {"caml_initialize", FIRST_TWO, API_NEEDS_LOCK | API_TAKES_FIELD},
   {"caml_string_length", FIRST, API_NEEDS_LOCK},
   {"caml_array_length", FIRST, API_NEEDS_LOCK},

   {"caml_callback", FIRST_TWO, RUNS_OCAML | API_MAY_RAISE},
   {"caml_callback_exn", FIRST_TWO, RUNS_OCAML},
   {"caml_callback_res", FIRST_TWO, RUNS_OCAML},
   {"caml_callback2", FIRST_THREE, RUNS_OCAML | API_MAY_RAISE},
   {"caml_callback2_exn", FIRST_THREE, RUNS_OCAML},
   {"caml_callback2_res", FIRST_THREE, RUNS_OCAML},
   {"caml_callback3", FIRST_FOUR, RUNS_OCAML | API_MAY_RAISE},
   {"caml_callback3_exn", FIRST_FOUR, RUNS_OCAML},
   {"caml_callback3_res", FIRST_FOUR, RUNS_OCAML},
   {"caml_callbackN", FIRST, RUNS_OCAML | API_MAY_RAISE},
   {"caml_callbackN_exn", FIRST, RUNS_OCAML},

   {"caml_raise", FIRST, RAISES},
   {"caml_raise_with_arg", FIRST_TWO, RAISES},
   {"caml_failwith_value", FIRST, RAISES},
   {"caml_raise_*", NONE, API_MAY_COLLECT | API_MAY_RAISE},
   {"caml_failwith", NONE, API_MAY_COLLECT | API_MAY_RAISE},
   {"caml_invalid_argument*", NONE, API_MAY_COLLECT | API_MAY_RAISE},
   {"caml_array_bound_error", NONE, API_MAY_COLLECT | API_MAY_RAISE},

   {"caml_minor_collection", NONE, API_MAY_COLLECT},
   {"caml_check_urgent_gc", NONE, API_MAY_COLLECT},
   {"caml_process_pending_actions", NONE, API_MAY_COLLECT | API_MAY_RAISE},
   {"caml_process_pending_actions_*", NONE, API_MAY_COLLECT},
   {"caml_ba_alloc*", NONE, API_MAY_COLLECT | API_MAY_RAISE},

   {"caml_alloc", NONE, ALLOCATES | API_MAKES_BLOCK},
   {"caml_alloc_small", NONE, ALLOCATES | API_MAKES_BLOCK},
   {"caml_alloc_shr", NONE, ALLOCATES | API_MAKES_BLOCK},
   {"caml_alloc_custom", NONE, ALLOCATES | API_MAKES_CUSTOM | API_TAKES_RATIO},
   {"caml_alloc_final", NONE, ALLOCATES | API_MAKES_CUSTOM | API_TAKES_RATIO},
   {"caml_alloc_custom_mem", NONE, ALLOCATES | API_MAKES_CUSTOM},
   {"caml_alloc_some", FIRST, ALLOCATES},
   {"caml_alloc_dependent_memory", NONE, API_NEEDS_LOCK | API_ADDS_DEPENDENT_MEMORY},
   {"caml_free_dependent_memory", NONE, API_REMOVES_DEPENDENT_MEMORY},
   {"caml_alloc*", NONE, ALLOCATES},
   {"caml_copy_*", NONE, ALLOCATES},

   {"caml_enter_blocking_section", NONE, API_RELEASES_LOCK | API_MAY_COLLECT | API_MAY_RAISE},
   {"caml_enter_blocking_section_no_pending", NONE, API_RELEASES_LOCK | API_MAY_COLLECT},
   {"caml_leave_blocking_section", NONE, API_ACQUIRES_LOCK | API_MAY_COLLECT},

   {"caml_register_global_root", NONE, API_ADDS_PLAIN_ROOT},
   {"caml_register_generational_global_root", NONE, API_ADDS_GENERATIONAL_ROOT},
   {"caml_remove_global_root", NONE, API_REMOVES_ROOT},
   {"caml_remove_generational_global_root", NONE, API_REMOVES_ROOT},
   {"caml_modify_generational_global_root", SECOND, API_NEEDS_LOCK | API_MODIFIES_ROOT},
   {NULL},
};

const ApiFunction* ocaml_api_named(const HChar* name)
{
   const ApiFunction* row = ocaml_api;
   while (row->name && !VG_(string_match)(row->name, name))
      row++;
   return row;
}
