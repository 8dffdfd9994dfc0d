// SPDX-License-Identifier: GPL-2.0-or-later
// The kinds of activity (activity.h), and the calls that begin each.
#ifndef GCCOST_OCAML_ACTIVITY_KINDS_H
#define GCCOST_OCAML_ACTIVITY_KINDS_H

#include "engine/stacks/edge.h"

typedef enum {
   ACTIVITY_PROGRAM, // a callback from the collector, or the bottom of the stack
   ACTIVITY_GLUE,    // any of the collector that is no other kind
   ACTIVITY_HEAP_GROWTH,
   ACTIVITY_EXPLICIT_CALL, // such as Gc.full_major
   ACTIVITY_INTERRUPT,     // by another domain
   ACTIVITY_MINOR,
   ACTIVITY_MAJOR,
   ACTIVITY_COMPACTION_CHECK, // OCaml 4 may finish whole cycles to see whether compacting would pay
   ACTIVITY_COMPACTION,
   ACTIVITY_ROOT_SCAN,
   ACTIVITY_GLOBAL_ROOT_SCAN,
   ACTIVITY_FINALISER, // a custom block's
} ActivityKind;

// Returns False if the edge begins none.
Bool ocaml_activity_begun_by(const Edge* edge, const Registers* registers, ActivityKind* kind);

#endif
