// SPDX-License-Identifier: GPL-2.0-or-later
// Every instruction runs in exactly one role: a part of the mutator or a phase of the collector.
#ifndef GCCOST_ROLE_H
#define GCCOST_ROLE_H

#include "base/support.h"

typedef enum __attribute__((packed)) {
   ROLE_PROGRAM,
   ROLE_BARRIER,
   ROLE_ALLOC,
   ROLE_FOREIGN,
   ROLE_TRAMPOLINE,

   ROLE_MINOR,
   ROLE_ROOTS,
   ROLE_MARK,
   ROLE_SWEEP,
   ROLE_COPY,
   ROLE_COMPACT,
   ROLE_WEAK,
   ROLE_FINALISE,
   ROLE_HEAP,
   ROLE_STACK,
   ROLE_WAIT,
   ROLE_ENTRY,
   ROLE_OTHER,

   N_ROLES,
   FIRST_PHASE = ROLE_MINOR
} Role;

#define PART_NAMES "program, barrier, alloc, foreign, trampoline"
#define PHASE_NAMES                                                                                \
   "minor, roots, mark, sweep, copy, compact, weak, finalise, heap, stack, wait, entry, other"

static inline Bool role_is_phase(Role role)
{
   return role >= FIRST_PHASE;
}

const HChar* role_name(Role role);

// Ignores letter case. Returns N_ROLES if there is no such role.
Role role_named(const HChar* name);

#endif
