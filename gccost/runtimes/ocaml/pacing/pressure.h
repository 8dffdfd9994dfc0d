// SPDX-License-Identifier: GPL-2.0-or-later
// What custom blocks ask of the collector: a part of a major cycle, and a call of their finaliser.
#ifndef GCCOST_OCAML_PRESSURE_H
#define GCCOST_OCAML_PRESSURE_H

#include "runtimes/ocaml/heap/domain.h"

void ocaml_pressure_init(void);

// The domain's minor collection is over.
void ocaml_pressure_forget_young(Domain* domain);

// The part of a major cycle that the runtime now owes for one word put in the major heap.
double ocaml_cycles_per_word(void);

#endif
