// SPDX-License-Identifier: GPL-2.0-or-later
// The roots that Gc.finalise makes. The runtime's tables have no symbols, so they are noted as a
// caml_final_* function gets them from caml_stat_alloc.
#ifndef GCCOST_OCAML_FINALISERS_H
#define GCCOST_OCAML_FINALISERS_H

#include "base/support.h"

void ocaml_finalisers_init(void);

// The closure of each finaliser that is registered. These are roots, and the values are not.
void ocaml_visit_finaliser_closures(void (*visit)(UWord word));

// Every word of every table, with values, finalisers that are about to run, and entries out of use.
void ocaml_visit_finaliser_tables(void (*visit)(UWord word));

#endif
