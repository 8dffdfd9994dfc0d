// SPDX-License-Identifier: GPL-2.0-or-later
// What is recorded about translated code. It is kept when a translation is discarded, and found
// again when the same code is translated anew.
#ifndef GCCOST_CODE_H
#define GCCOST_CODE_H

#include "engine/costs/cost.h"
#include "engine/symbols/function.h"

typedef struct {
   Addr address;
   Position position;
   UShort ticks[N_TICKS]; // per execution; Ir is 0 for the rest of an instruction after an exit
   UChar size;
   // See tallies.h.
   struct Tally* tallies;
   UInt latest_owner, latest_misses[L1_TO_LL_MISS];
} Instruction;

// Instructions of one function that always execute together, and so share a counter.
typedef struct Run {
   struct Run* next_at_address;
   struct Run* next_in_function;
   Function* function;
   UInt slot;
   UInt n_instructions;
   Instruction instructions[];
} Run;

// An instruction that costs are attached to: a call or a jump, or the cause of later work.
typedef struct Spot {
   struct Spot* next_at_address;
   Addr address;
   Range function_range;
   Function* function;
   struct Spot* next_in_function;
   struct Edge *edges, *reserved_edge;
   Position position;
   UInt size;       // of the instruction
   Cost* late_cost; // NULL until something is charged to it
   UWord data[4];   // at first zeros. The engine only carries it; see heap/sites.h
} Spot;

// A spot's address has no bits below these, or above the usual ones, so it fits in half a word.
enum { SPOT_ALIGNMENT_BITS = 7 };

// `instructions` give their addresses, sizes and ticks.
Run* code_run(Function* function, const Instruction* instructions, UInt n_instructions);

Spot* code_spot(Placement place, Addr address, UInt size);

// A spot of its own, which no address finds.
Spot* code_new_spot(Function* function, Position position);

// Stands for a function when control leaves it from no particular instruction.
Spot* code_whole_spot(Function* function);

Cost* code_late_cost(Spot* spot);

void code_zero_late_costs(void);

#endif
