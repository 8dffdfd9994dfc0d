// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/pacing/activity_kinds.h"

#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/phases.h"

static Bool is_marking_or_sweeping(Role role)
{
   return role == ROLE_MARK || role == ROLE_SWEEP;
}

Bool ocaml_activity_begun_by(const Edge* edge, const Registers* registers, ActivityKind* kind)
{
   static const HChar* const explicit_calls[] = {
      "caml_gc_minor",      "caml_gc_major",      "caml_gc_major_slice",
      "caml_gc_full_major", "caml_gc_compaction", "caml_gc_set",
      "caml_gc_stat",       "caml_shutdown",      NULL};
   static const HChar* const global_scans[] = {"caml_scan_global_roots",
                                               "caml_scan_global_young_roots", NULL};
   const Function* callee = edge->callee;
   Role role = edge->role, outer = edge->outer_role;
   if (ocaml_runtime_function_among(callee, explicit_calls))
      *kind = ACTIVITY_EXPLICIT_CALL;
   else if (ocaml_runtime_function_among(callee, global_scans))
      *kind = ACTIVITY_GLOBAL_ROOT_SCAN;
   else if (ocaml_runtime_function_is(callee, "caml_handle_incoming_interrupts"))
      *kind = ACTIVITY_INTERRUPT;
   else if (ocaml_runtime_function_is(callee, "caml_compact_heap_maybe"))
      *kind = ACTIVITY_COMPACTION_CHECK;
   else if (ocaml_drives_major_collector(callee) ||
            (is_marking_or_sweeping(role) && !is_marking_or_sweeping(outer)))
      *kind = ACTIVITY_MAJOR;
   else if (role == outer)
      return False;
   else if (role == ROLE_MINOR || role == ROLE_COMPACT)
      *kind = role == ROLE_MINOR ? ACTIVITY_MINOR : ACTIVITY_COMPACTION;
   else if (role == ROLE_ROOTS && !ocaml_runtime_function_is(callee, "caml_darken_all_roots_slice"))
      *kind = ACTIVITY_ROOT_SCAN;
   else if (role == ROLE_FINALISE && ocaml_calls_finaliser(edge, registers))
      *kind = ACTIVITY_FINALISER;
   else if (role_is_phase(role) && !role_is_phase(outer))
      *kind = role == ROLE_HEAP ? ACTIVITY_HEAP_GROWTH : ACTIVITY_GLUE;
   else if (role == ROLE_PROGRAM && role_is_phase(outer))
      *kind = ACTIVITY_PROGRAM;
   else
      return False;
   return True;
}
