// SPDX-License-Identifier: GPL-2.0-or-later
// Prices the sampled words of each path, by the model that prices the words of each site.
//
// A promoted word costs far more in one phase of a run than in another, as when the heap has grown.
// So callers that promote as much as each other, at different times, do not cause as much.
#ifndef GCCOST_PATH_COSTS_H
#define GCCOST_PATH_COSTS_H

#include "engine/costs/cost.h"

void path_costs_init(void);
void path_costs_forget(void);

// A minor collection has ended, having spent this on each word that it copied.
void path_costs_add_copying(double instructions_per_word);

// As in ledger.h.
void path_costs_close_slice(double cycles_per_word);
void path_costs_divide(Work major_work);
void path_costs_pay_off(ULong cycles);

#endif
