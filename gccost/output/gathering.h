// SPDX-License-Identifier: GPL-2.0-or-later
// Takes the results from the engine and from every analysis, and zeroes them.
#ifndef GCCOST_GATHERING_H
#define GCCOST_GATHERING_H

#include "output/results.h"

void results_gather(Results* results, Occasion occasion);

// Replaces the costs. The arguments are as for snapshot_take.
void results_take_costs(Results* results, ThreadId thread, Bool by_instruction);
void results_release(Results* results);

// Starts the measurements of the whole process again, and the costs of one thread or ALL_THREADS.
// What is in the heaps is still followed.
void results_zero(ThreadId thread);

// In a forked child: as well as zeroing, disowns what the parent made.
void results_forget(ThreadId survivor);

#endif
