// SPDX-License-Identifier: GPL-2.0-or-later
// The steps of a snippet (engine/translate/snippet.h). Every value is a 64-bit word.
#ifndef GCCOST_ARCH_STEPS_H
#define GCCOST_ARCH_STEPS_H

#include "base/support.h"

typedef enum __attribute__((packed)) {
   SLOT_ZERO,  // only read
   SLOT_INPUT, // a value of the program's, which only STEP_SET may read
   SLOT_TICKS, // the address of the ticks; only read, and only as an address
   SLOT_A,
   SLOT_B,
   SLOT_CLOCK, // the only one that keeps its value for the block's later snippets
   N_SLOTS
} Slot;

// A slot's value plus a constant. As an address, the constant is an offset or a static variable's.
typedef struct {
   Slot base;
   Long offset;
} Sum;

// The variable that points to the ticks (engine/costs/counters.h), which may be moved.
typedef struct {
   ULong** pointer;
   UInt count;
} TickPlace;

typedef void SnippetHelper(UWord input, UWord argument, Long clock);

// helper(the input + offset, argument, the clock)
typedef struct {
   SnippetHelper* helper;
   Long offset;
   UWord argument;
} RareCall;

typedef enum __attribute__((packed)) {
   STEP_SET,        // slot = sum
   STEP_BITS,       // slot = sum.base >> sum.offset & amount
   STEP_LOAD,       // slot = *sum
   STEP_ADD,        // slot += *sum
   STEP_SUBTRACT,   // slot -= *sum
   STEP_AND,        // slot &= *sum
   STEP_STORE,      // *sum = slot
   STEP_STORE_HALF, // the same, of only the low 32 bits
   STEP_PREFETCH,   // *sum is about to be used, if it exists
   STEP_INCREASE,   // *sum += amount
   STEP_IF_ABOVE,   // leave if slot > amount, unsigned
   STEP_COUNT_DOWN, // *sum -= amount, and leave if that is then negative
   STEP_IF_DIFFERS  // leave if *sum != amount
} StepKind;

typedef struct {
   StepKind kind;
   Slot slot;
   Sum sum;
   Long amount;
} Step;

enum { MOST_STEPS = 32 };

// At most one step may leave, which is meant to be rare. It makes the call in place of the steps
// after it, and none of those may set the clock.
typedef struct {
   RareCall call; // has no helper if no step leaves
   UInt n_steps;
   Step steps[MOST_STEPS];
} Snippet;

#endif
