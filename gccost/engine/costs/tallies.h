// SPDX-License-Identifier: GPL-2.0-or-later
// Each instruction's events that depend on data: cache misses, and accesses under a mask.
//
// What misses in the simulated cache is seldom in the host's, and neither is its tally. So events
// wait in a queue, and the host fetches the tallies of many at once.
#ifndef GCCOST_TALLIES_H
#define GCCOST_TALLIES_H

#include "engine/costs/code.h"
#include "engine/costs/counters.h"

// An instruction has one for each role and lane that had any events.
typedef struct Tally {
   struct Tally* next;
   Role role;
   UInt lane;
   ULong events[N_EVENTS];
} Tally;

typedef struct {
   Instruction* instruction;
   Role role;
   UChar event;
   Bool misses_last_level; // as well, if the event is a first-level miss
} QueuedEvent;

enum { QUEUED_EVENTS = 256 };

typedef struct {
   UWord first, end; // settling early leaves the end alone, so the queue fills at a steady rate
   QueuedEvent events[QUEUED_EVENTS];
} EventQueue;

extern EventQueue event_queue;

// Returns whether the queue is now full.
ALWAYS_INLINE Bool tallies_enqueue(Instruction* instruction, Event event, Bool misses_last_level)
{
   event_queue.events[event_queue.end] =
      (QueuedEvent){instruction, counters.role, event, misses_last_level};
   return ++event_queue.end == QUEUED_EVENTS;
}

// Empties the queue. That must be done before tallies are read, and before the lane changes.
void tallies_settle(void);

void tallies_zero(UInt lane);

#endif
