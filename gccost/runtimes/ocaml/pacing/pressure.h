// SPDX-License-Identifier: GPL-2.0-or-later
// What custom blocks ask of the collector: a part of a major cycle, and a call of their finaliser.
#ifndef GCCOST_OCAML_PRESSURE_H
#define GCCOST_OCAML_PRESSURE_H

#include "heap/sites.h"
#include "runtimes/ocaml/heap/domain.h"

void ocaml_pressure_init(void);

// The domain's minor collection is over.
void ocaml_pressure_forget_young(Domain* domain);

// A site's cost is divided among its callers by samples of its words. A custom block has few words
// whatever it declares, so its pressure counts as the words that would ask for as many cycles.
void ocaml_weigh_pressure(Culprit culprit, double cycles);

// As in Gc.control, now.
double ocaml_space_overhead(void);

// The part of a major cycle that the runtime now owes for one word put in the major heap.
double ocaml_cycles_per_word(void);

#endif
