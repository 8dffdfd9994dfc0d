// SPDX-License-Identifier: GPL-2.0-or-later
// Divides the cost of scanning roots among the code that made them.
//
// A scan's cost also holds work that is not the roots' doing, such as the first step of promotion.
// So each function takes no more than its roots can account for, and returns what it took.
#ifndef GCCOST_OCAML_ROOT_COST_H
#define GCCOST_OCAML_ROOT_COST_H

#include "engine/costs/cost.h"

void ocaml_root_cost_init(void);

// To the code that registered global roots. A minor collection skips old generational ones.
Work ocaml_charge_global_roots(Work* scan, Bool is_minor);

// To the functions on the running thread's stack, if it is deep.
Work ocaml_charge_stack(Work* scan);

#endif
