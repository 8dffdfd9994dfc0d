// SPDX-License-Identifier: GPL-2.0-or-later
// Applies rules, from a description or from --gc-fn, to the edges that lead to their functions.
#ifndef GCCOST_RULES_H
#define GCCOST_RULES_H

#include "engine/symbols/function.h"
#include "runtimes/described/runtime.h"

void rules_init(void);

// Calls to `symbol`, in any binary, are collector work.
void rules_add_gc_function(const HChar* symbol, Role phase);

// The symbols given to rules_add_gc_function that no binary has had. The caller deletes the array.
XArray* rules_missing_gc_functions(void);

// Applies a description to the binary in which it was recognised.
void rules_adopt(Runtime* runtime);

// Whether a `phase` or an `inner` rule names the function.
Bool rules_open_phase(const Function* function);

// Whether a `background` rule does.
Bool rules_is_background(const Function* function);

// Something other than a rule has opened a phase, which workers may then help with.
void rules_note_phase(Role phase);

// For a runtime's own code: gives later edges to `function` a phase, unless it has a rule.
void rules_set_phase(const Function* function, Role phase);

// Whether anything could open the role, so that its cost is known.
Bool rules_measure(Role role);
void rules_declare_measured(Role role);
Bool rules_measure_collector(void);

#endif
