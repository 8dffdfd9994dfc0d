// SPDX-License-Identifier: GPL-2.0-or-later
// Finds why blocks were promoted: through a root, or through an old block that was itself dead.
//
// A minor collection takes every old block to be live. So whatever it has promoted that a walk does
// not reach straight afterwards came through a dead one. This checks whenever the survey happens to
// walk at such a moment, and causes/dead_promotion.h extends that to the whole run.
//
// A sampled store is a *link* if its field still held its value as the collection began, and that
// value was promoted dead.
#ifndef GCCOST_OCAML_CHAINS_H
#define GCCOST_OCAML_CHAINS_H

#include "heap/sites.h"

// After ocaml_surveying_init.
void ocaml_chains_init(void);

// The store is about to be made, and stands for `weight` stores.
void ocaml_chains_note_store(Site* site, Addr field, UWord value, UInt weight);

#endif
