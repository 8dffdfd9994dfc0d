// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/hooks.h"

#include "runtimes/ocaml/abi/api.h"

typedef struct {
   Purpose purpose;
   enum { IN_4 = 1, IN_5 = 2, IN_BOTH = 3 } series;
   const HChar* const* names;
} Group;

// A name need not be here if it is in the description, in a row or in api.c. A version that has not
// got one says so in its row's `lacks`.
static const Group groups[] = {
   {FOR_ROLES, IN_BOTH,
    NAMES("caml_main", "caml_program", "caml_startup_common", "caml_init_frame_descriptors",
          "caml_setup_afl", "caml_array_length", "caml_record_backtraces", "caml_gc_message",
          "caml_raise", "caml_prim_table", "caml_fatal_uncaught_exception", "caml_c_call",
          "caml_system__code_end")},
   {FOR_ROLES, IN_4, NAMES("caml_init_atom_table", "caml_init_stack", "caml_gc_phase")},
   {FOR_ROLES, IN_5,
    NAMES("caml_c_call_stack_args", "caml_c_call_copy_stack_args", "caml_runstack",
          "caml_domain_spawn", "caml_ml_domain_cpu_relax", "caml_darken_cont", "caml_perform",
          "caml_resume", "caml_try_realloc_stack", "caml_free_stack", "caml_num_domains_running",
          "caml_try_run_on_all_domains", "caml_try_run_on_all_domains_async",
          "caml_try_run_on_all_domains_with_spin_work")},
   // Primitives. One that has lost its prefix would pass for a stub.
   {FOR_ROLES, IN_BOTH,
    NAMES("caml_make_vect", "caml_array_make", "caml_uniform_array_make", "caml_gc_minor",
          "caml_gc_major", "caml_gc_major_slice", "caml_gc_full_major", "caml_gc_compaction",
          "caml_gc_set", "caml_gc_stat", "caml_ba_create", "caml_obj_reachable_words")},
   {FOR_HEAP, IN_BOTH,
    NAMES("caml_set_minor_heap_size", "caml_global_roots", "caml_global_roots_young",
          "caml_global_roots_old", "caml_global_data", "caml_scan_roots_hook", "caml_start_code",
          "caml_code_size", "caml_startup_code_exn", "caml_shutdown", "caml_finalise_heap",
          "caml_stat_destroy_pool", "caml_stat_alloc", "caml_stat_alloc_noexc", "caml_stat_resize",
          "caml_stat_free")},
   {FOR_HEAP, IN_4, NAMES("Caml_state", "caml_heap_start", "caml_alloc_shr_for_minor_gc")},
   {FOR_HEAP, IN_5,
    NAMES("caml_state", "caml_init_domains", "caml_heap_size", "caml_collect_heap_stats_sample",
          "caml_teardown_shared_heap", "caml_orphan_shared_heap", "caml_orphan_finalisers",
          "caml_domain_terminate", "caml_alloc_stack")},
   {FOR_SITES, IN_BOTH,
    NAMES("caml_system__code_begin", "caml_percent_free", "caml_custom_major_ratio",
          "caml_adjust_gc_speed", "caml_request_minor_gc", "caml_realloc_ref_table",
          "caml_realloc_ephe_ref_table", "caml_scan_global_roots", "caml_scan_global_young_roots",
          "caml_nativeint_ops", "caml_int64_ops", "caml_int32_ops")},
   // OCaml 5 has these too. They only refine advice, so a later version may drop them.
   {FOR_SITES, IN_4,
    NAMES("caml_ephe_none", "caml_ephe_create", "caml_weak_create", "caml_array_sub",
          "caml_array_append", "caml_array_concat")},
   {FOR_SITES, IN_4,
    NAMES("caml_compact_heap_maybe", "caml_percent_max", "caml_allocation_policy",
          "caml_fl_p_allocate")},
   {FOR_SITES, IN_5,
    NAMES("caml_global_heap_state", "caml_adjust_minor_gc_speed", "caml_custom_get_max_major")},
   {FOR_AUDIT, IN_BOTH,
    NAMES("caml_ba_alloc", "caml_ba_alloc_dims", "caml_nativeint_ops", "caml_int64_ops",
          "caml_int32_ops", "caml_register_custom_operations", "caml_data_segments")},
};

static const HChar* const* const only_native =
   NAMES("caml_alloc1", "caml_alloc2", "caml_alloc3", "caml_allocN", "caml_alloc_shr_check_gc",
         "caml_c_call*", "caml_call_gc", "caml_data_segments", "caml_garbage_collection",
         "caml_init_frame_descriptors", "caml_perform", "caml_resume", "caml_runstack",
         "caml_start_program", "caml_startup_common", "caml_system__code_*");
static const HChar* const* const only_bytecode =
   NAMES("caml_code_size", "caml_global_data", "caml_init_stack", "caml_prim_table",
         "caml_start_code", "caml_startup_code_exn");

// The linker takes the first two files from libasmrun.a only if the program uses them. The third is
// the start-up code that ocamlopt generates, which a shared runtime does not hold.
static const struct {
   const HChar* witness; // another symbol of the file
   const HChar* const* names;
} optional_files[] = {
   {"caml_reset_afl_instrumentation", NAMES("caml_setup_afl")},
   {"caml_array_blit", NAMES("caml_array_*", "caml_make_vect", "caml_*array_make")},
   {"caml_globals_map", NAMES("caml_program", "caml_data_segments")},
};

static Bool is_present(const HChar* name)
{
   const ElfImage* image = &ocaml_abi.runtime->image;
   FOR_EACH (const Symbol, symbol, image->thread_locals)
      if (text_equals(symbol->name, name))
         return True;
   return binary_find_symbol(ocaml_abi.runtime, name) != NULL;
}

Bool ocaml_is_missing(const OcamlVersion* version, const HChar* name)
{
   if (ocaml_name_matches(name, version->lacks) ||
       ocaml_name_matches(name, ocaml_abi.is_native ? only_bytecode : only_native) ||
       is_present(name))
      return False;
   for (UInt i = 0; i < COUNT_OF(optional_files); i++)
      if (ocaml_name_matches(name, optional_files[i].names) &&
          !is_present(optional_files[i].witness))
         return False;
   // 5.2.1 gave the interpreter its second name.
   if (ocaml_name_matches(name, NAMES("caml_interprete", "caml_bytecode_interpreter")))
      return !ocaml_abi.is_native && !is_present("caml_interprete") &&
             !is_present("caml_bytecode_interpreter");
   // With --gc-sections the linker drops what the program cannot reach, which then needs no hook.
   // It shows in these two, which are in the file of caml_main and which the runtime never calls.
   return is_present("caml_startup_pooled") || is_present("caml_startup_pooled_exn");
}

static const HChar* first_missing_of(const OcamlVersion* version, const HChar* const* names)
{
   while (*names && !ocaml_is_missing(version, *names))
      names++;
   return *names;
}

const HChar* ocaml_first_missing(const OcamlVersion* version, Purpose purpose)
{
   const HChar* name = NULL;
   for (UInt i = 0; !name && i < COUNT_OF(groups); i++)
      if (groups[i].purpose == purpose && groups[i].series & (version->is_5 ? IN_5 : IN_4))
         name = first_missing_of(version, groups[i].names);
   if (!name && purpose == FOR_HEAP)
      name = first_missing_of(version, NAMES(version->promotion_begins, version->promotion_ends,
                                             version->colours_rotate));
   for (const ApiFunction* api = ocaml_api; !name && purpose == FOR_HEAP && api->name; api++)
      if (!VG_(strchr)(api->name, '*') && ocaml_is_missing(version, api->name))
         name = api->name;
   return name;
}
