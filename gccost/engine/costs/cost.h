// SPDX-License-Identifier: GPL-2.0-or-later
// Events are what the machine does. A cost adds what follows from the role that they happened in.
#ifndef GCCOST_COST_H
#define GCCOST_COST_H

#include "engine/costs/role.h"

// Named as in Callgrind. The first N_TICKS are known when a block is translated; the misses are
// not.
typedef enum {
   EVENT_IR,
   EVENT_DR,
   EVENT_DW,
   EVENT_I1MR,
   EVENT_D1MR,
   EVENT_D1MW,
   EVENT_ILMR,
   EVENT_DLMR,
   EVENT_DLMW,
   N_EVENTS,
   N_TICKS = EVENT_I1MR,
   L1_TO_LL_MISS = EVENT_ILMR - EVENT_I1MR
} Event;

// A cost's first columns are the events.
typedef enum {
   COLUMN_GC_IR = N_EVENTS,
   COLUMN_MINOR_IR,
   COLUMN_ROOTS_IR,
   COLUMN_MARK_IR,
   COLUMN_SWEEP_IR,
   COLUMN_COMPACT_IR,
   COLUMN_GC_L1_MISSES,
   COLUMN_GC_LL_MISSES,
   COLUMN_CAUSED_IR,
   COLUMN_CAUSED_L1_MISSES,
   COLUMN_CAUSED_LL_MISSES,
   COLUMN_SYSCALLS,
   COLUMN_SYSCALL_TIME,
   COLUMN_SYSCALL_CPU_TIME,
   N_COLUMNS,
   // Late columns are in no running total. context_charge adds them afterwards.
   FIRST_LATE_COLUMN = COLUMN_CAUSED_IR
} Column;

typedef struct {
   ULong of[N_COLUMNS];
} Cost;

// An amount of the collector's work.
enum { WORK_IR, WORK_L1_MISSES, WORK_LL_MISSES, N_WORK };
typedef struct {
   ULong of[N_WORK];
} Work;

static inline Work cost_gc_work(const Cost* cost)
{
   return (Work){
      {cost->of[COLUMN_GC_IR], cost->of[COLUMN_GC_L1_MISSES], cost->of[COLUMN_GC_LL_MISSES]}};
}

static inline void cost_set_caused(Cost* cost, Work work)
{
   for (Int i = 0; i < N_WORK; i++)
      cost->of[COLUMN_CAUSED_IR + i] = work.of[i];
}

static inline void work_add(Work* sum, Work term)
{
   for (Int i = 0; i < N_WORK; i++)
      sum->of[i] += term.of[i];
}

static inline Work work_minus(Work a, Work b)
{
   for (Int i = 0; i < N_WORK; i++)
      a.of[i] -= b.of[i];
   return a;
}

// Takes `part` in `whole` of the work, and returns it. Nothing is lost to rounding.
static inline Work work_take(Work* work, double part, double whole)
{
   Work taken = *work;
   for (Int i = 0; part < whole && i < N_WORK; i++)
      taken.of[i] = VG_MIN((ULong)((double)work->of[i] * (part / whole)), work->of[i]);
   *work = work_minus(*work, taken);
   return taken;
}

const HChar* event_name(Event event);

ALWAYS_INLINE void cost_add_event(Cost* cost, Role role, Event event, ULong count)
{
   static const UChar phase_columns[N_ROLES] = {
      [ROLE_MINOR] = COLUMN_MINOR_IR,     [ROLE_ROOTS] = COLUMN_ROOTS_IR,
      [ROLE_MARK] = COLUMN_MARK_IR,       [ROLE_SWEEP] = COLUMN_SWEEP_IR,
      [ROLE_COMPACT] = COLUMN_COMPACT_IR,
   };
   cost->of[event] += count;
   if (!role_is_phase(role))
      return;
   if (event == EVENT_IR) {
      cost->of[COLUMN_GC_IR] += count;
      if (phase_columns[role])
         cost->of[phase_columns[role]] += count;
   } else if (event >= EVENT_ILMR) {
      cost->of[COLUMN_GC_LL_MISSES] += count;
   } else if (event >= EVENT_I1MR) {
      cost->of[COLUMN_GC_L1_MISSES] += count;
   }
}

ALWAYS_INLINE void cost_add_columns(Cost* restrict sum, const Cost* restrict term, Column first,
                                    Column end, ULong factor)
{
#pragma GCC unroll 32
   for (Column i = first; i < end; i++)
      sum->of[i] += factor * term->of[i];
}

ALWAYS_INLINE void cost_add(Cost* sum, const Cost* term)
{
   cost_add_columns(sum, term, 0, N_COLUMNS, 1);
}

ALWAYS_INLINE void cost_subtract(Cost* sum, const Cost* term)
{
   cost_add_columns(sum, term, 0, N_COLUMNS, -1ULL);
}

ALWAYS_INLINE void cost_add_total(Cost* sum, const Cost* running_total)
{
   cost_add_columns(sum, running_total, 0, FIRST_LATE_COLUMN, 1);
}

ALWAYS_INLINE void cost_subtract_total(Cost* sum, const Cost* running_total)
{
   cost_add_columns(sum, running_total, 0, FIRST_LATE_COLUMN, -1ULL);
}

Bool cost_is_zero(const Cost* cost);

// Sums over the instruction and data caches.
ULong cost_l1_misses(const Cost* cost);
ULong cost_ll_misses(const Cost* cost);

#endif
