// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/api.h"

#include "pub_tool_seqmatch.h"

// The arguments that are values.
enum { NONE = 0, FIRST = 1, SECOND = 2, FIRST_TWO = 3, FIRST_THREE = 7, FIRST_FOUR = 15 };

enum {
   READS = API_NEEDS_LOCK | API_TAKES_VALUES,
   COLLECTS = API_NEEDS_LOCK | API_MAY_COLLECT,
   RUNS_OCAML = COLLECTS | API_CALLS_BACK | API_TAKES_VALUES,
   ALLOCATES = COLLECTS | API_ALLOCATES,
   RAISES = COLLECTS | API_RAISES, // pending signal handlers and finalisers run first
   // caml_alloc_shr only asks for a collection, and careful stubs rely on that.
   ALLOCATES_OLD = API_NEEDS_LOCK | API_ALLOCATES | API_LEAVES_UNFILLED,
};

// The first row that matches applies. A name that is no pattern must be in every version, or in its
// `lacks` (rows.c). The audit checks the lock and the arguments only where a row asks it to.
const ApiFunction ocaml_api[] = {
   {"caml_modify", NONE, API_NEEDS_LOCK | API_TAKES_FIELD | API_READS_FIELD},
   {"caml_initialize", NONE, API_NEEDS_LOCK | API_TAKES_FIELD},
   {"caml_string_length", FIRST, READS},
   {"caml_array_length", FIRST, READS},
   {"caml_string_is_c_safe*", FIRST, READS},
   {"caml_is_double_array*", FIRST, READS},
   {"caml_string_*equal", FIRST_TWO, READS},
   {"caml_string_compare*", FIRST_TWO, READS},
   {"caml_compare*", FIRST_TWO, READS},
   {"caml_hash_mix_string*", SECOND, READS},
   {"caml_format_exception*", FIRST, READS},
   {"caml_register_named_value*", FIRST_TWO, READS},
   {"caml_get_public_method*", FIRST, READS},
   {"caml_output_value_to_*", FIRST, READS},
   {"caml_ephemeron_get_*", FIRST, READS | API_SETS_CELL},
   {"caml_ephemeron_set_*", FIRST, READS},
   {"caml_stat_strdup*", NONE, API_READS_TEXT},

   {"caml_callback", FIRST_TWO, RUNS_OCAML},
   {"caml_callback_exn", FIRST_TWO, RUNS_OCAML},
   {"caml_callback_res", FIRST_TWO, RUNS_OCAML},
   {"caml_callback2", FIRST_THREE, RUNS_OCAML},
   {"caml_callback2_exn", FIRST_THREE, RUNS_OCAML},
   {"caml_callback2_res", FIRST_THREE, RUNS_OCAML},
   {"caml_callback3", FIRST_FOUR, RUNS_OCAML},
   {"caml_callback3_exn", FIRST_FOUR, RUNS_OCAML},
   {"caml_callback3_res", FIRST_FOUR, RUNS_OCAML},
   {"caml_callbackN", FIRST, RUNS_OCAML | API_TAKES_ARRAY},
   {"caml_callbackN_exn", FIRST, RUNS_OCAML | API_TAKES_ARRAY},
   {"caml_callbackN_res*", FIRST, RUNS_OCAML | API_TAKES_ARRAY},

   {"caml_raise", FIRST, RAISES | API_TAKES_VALUES},
   {"caml_raise_with_arg", FIRST_TWO, RAISES | API_TAKES_VALUES},
   {"caml_raise_with_args*", FIRST, RAISES | API_TAKES_VALUES | API_TAKES_ARRAY},
   {"caml_raise_with_string*", FIRST, RAISES | API_TAKES_VALUES | API_COPIES_SECOND},
   {"caml_raise_constant*", FIRST, RAISES | API_TAKES_VALUES},
   {"caml_raise_sys_error*", FIRST, RAISES | API_TAKES_VALUES},
   {"caml_raise_if_exception*", NONE, API_NEEDS_LOCK},
   {"caml_raise_*", NONE, RAISES},
   {"caml_failwith_value", FIRST, RAISES | API_TAKES_VALUES},
   {"caml_failwith", NONE, RAISES | API_COPIES_FIRST},
   {"caml_invalid_argument_value*", FIRST, RAISES | API_TAKES_VALUES},
   {"caml_invalid_argument*", NONE, RAISES | API_COPIES_FIRST},
   {"caml_array_bound_error", NONE, RAISES},
   {"caml_sys_*error", NONE, RAISES},

   {"caml_minor_collection", NONE, COLLECTS},
   {"caml_check_urgent_gc", FIRST, COLLECTS | API_TAKES_VALUES},
   {"caml_process_pending_actions", NONE, COLLECTS},
   {"caml_process_pending_actions_*", NONE, COLLECTS},
   {"caml_gc_*major", NONE, COLLECTS},
   {"caml_gc_compaction*", NONE, COLLECTS},
   {"caml_ba_alloc*", NONE, ALLOCATES},
   {"caml_input_val*", NONE, ALLOCATES},

   {"caml_alloc", NONE, ALLOCATES | API_MAKES_BLOCK},
   {"caml_alloc_small", NONE, ALLOCATES | API_MAKES_BLOCK | API_LEAVES_UNFILLED | API_IS_FOR_SMALL},
   {"caml_alloc_shr", NONE, ALLOCATES_OLD | API_MAKES_BLOCK},
   {"caml_alloc_shr_check_gc*", NONE, ALLOCATES},
   {"caml_alloc_shr*", NONE, ALLOCATES_OLD},
   {"caml_alloc_custom", NONE, ALLOCATES | API_MAKES_CUSTOM | API_TAKES_RATIO},
   {"caml_alloc_final", NONE, ALLOCATES | API_MAKES_CUSTOM | API_TAKES_RATIO},
   {"caml_alloc_custom_mem", NONE, ALLOCATES | API_MAKES_CUSTOM},
   {"caml_alloc_some", FIRST, ALLOCATES | API_TAKES_VALUES},
   {"caml_alloc_initialized_string*", NONE, ALLOCATES | API_COPIES_SECOND},
   {"caml_alloc_dependent_memory", NONE, API_NEEDS_LOCK | API_ADDS_DEPENDENT_MEMORY},
   {"caml_free_dependent_memory", NONE, API_REMOVES_DEPENDENT_MEMORY},
   {"caml_alloc_for_heap*", NONE, 0},
   {"caml_alloc*", NONE, ALLOCATES},
   {"caml_copy_string", NONE, ALLOCATES | API_COPIES_FIRST},
   {"caml_copy_*", NONE, ALLOCATES},

   {"caml_enter_blocking_section", NONE, API_RELEASES_LOCK | API_MAY_COLLECT},
   {"caml_enter_blocking_section_no_pending", NONE, API_RELEASES_LOCK | API_MAY_COLLECT},
   {"caml_leave_blocking_section", NONE, API_ACQUIRES_LOCK | API_MAY_COLLECT},
   {"caml_bad_caml_state*", NONE, API_CHECKS_LOCK},

   {"caml_register_global_root", NONE, API_NEEDS_LOCK | API_ADDS_PLAIN_ROOT},
   {"caml_register_generational_global_root", NONE, API_NEEDS_LOCK | API_ADDS_GENERATIONAL_ROOT},
   {"caml_remove_global_root", NONE, API_NEEDS_LOCK | API_REMOVES_ROOT},
   {"caml_remove_generational_global_root", NONE, API_NEEDS_LOCK | API_REMOVES_ROOT},
   {"caml_modify_generational_global_root", SECOND, READS | API_MODIFIES_ROOT},

   {"caml_ml_*", NONE, API_NEEDS_LOCK},
   {"caml_array_*", NONE, API_NEEDS_LOCK},
   {"caml_ephemeron_*", NONE, API_NEEDS_LOCK},
   {"caml_output_val*", NONE, API_NEEDS_LOCK},
   {"caml_adjust_gc_speed*", NONE, API_NEEDS_LOCK},
   {NULL},
};

const ApiFunction* ocaml_api_named(const HChar* name)
{
   const ApiFunction* row = ocaml_api;
   while (row->name && !VG_(string_match)(row->name, name))
      row++;
   return row;
}
