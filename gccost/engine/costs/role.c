// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/costs/role.h"

static const HChar* const names[N_ROLES] = {
   [ROLE_PROGRAM] = "program", [ROLE_BARRIER] = "barrier", [ROLE_ALLOC] = "alloc",
   [ROLE_FOREIGN] = "foreign", [ROLE_MINOR] = "minor",     [ROLE_ROOTS] = "roots",
   [ROLE_MARK] = "mark",       [ROLE_SWEEP] = "sweep",     [ROLE_COPY] = "copy",
   [ROLE_COMPACT] = "compact", [ROLE_WEAK] = "weak",       [ROLE_FINALISE] = "finalise",
   [ROLE_HEAP] = "heap",       [ROLE_WAIT] = "wait",       [ROLE_ENTRY] = "entry",
   [ROLE_OTHER] = "other",     [ROLE_STACK] = "stack",     [ROLE_TRAMPOLINE] = "trampoline",
};

const HChar* role_name(Role role)
{
   return names[role];
}

Role role_named(const HChar* name)
{
   Role role = 0;
   while (role < N_ROLES && VG_(strcasecmp)(name, names[role]) != 0)
      role++;
   return role;
}
