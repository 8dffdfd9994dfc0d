// SPDX-License-Identifier: GPL-2.0-or-later
// Applies the `call`, `probe` and `store` lines of a description.
#ifndef GCCOST_REACTIONS_H
#define GCCOST_REACTIONS_H

#include "runtimes/described/runtime.h"

// A kind of collection is counted by probes if the binary has all that count it, and otherwise by
// calls and stores if it has all of those. Some of them would give too few.
void reactions_adopt(Runtime* runtime);

// NULL if the reaction can be used in the binary. Otherwise a new string that says why not.
HChar* reaction_obstacle(const Reaction* reaction, const Binary* binary);

// Whether a probe opens a phase, and the binary has every probe that the description names.
Bool reactions_probes_suffice(const Description* description, const Binary* binary);

// False if the line is for other versions.
Bool reaction_concerns(const Reaction* reaction, const Runtime* runtime);

// For a module's hook on a call: does what `phase` does in a `call` line.
void reactions_open_phase(Runtime* runtime, Role phase);

#endif
