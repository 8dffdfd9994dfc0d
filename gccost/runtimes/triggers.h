// SPDX-License-Identifier: GPL-2.0-or-later
// Applies the `call`, `probe` and `store` lines of a description.
#ifndef GCCOST_TRIGGERS_H
#define GCCOST_TRIGGERS_H

#include "runtimes/runtime.h"

// A kind of collection is counted by probes if the object has all that count it, and otherwise by
// calls and stores if it has all of those. Some of them would give too few.
void triggers_adopt(Runtime* runtime);

// NULL if the trigger can be used in the object. Otherwise a new string that says why not.
HChar* trigger_obstacle(const Trigger* trigger, const Object* object);

// Whether a probe opens a phase, and the object has every probe that the description names.
Bool triggers_probes_suffice(const Description* description, const Object* object);

#endif
