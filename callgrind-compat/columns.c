// SPDX-License-Identifier: GPL-2.0-or-later
#include "callgrind-compat/columns.h"

#include "callgrind-compat/options.h"
#include "engine/engine.h"

enum { COLUMN_MUTATOR_IR = N_COLUMNS };
enum {
   NEEDS_CACHES = 1,
   NEEDS_COLLECTOR = 2,
   NEEDS_SITES = 4,
   NEEDS_SYSCALLS = 8,
   NEEDS_NANOSECONDS = 16
};

typedef struct {
   UInt column, needs;
   const HChar *name, *title;
} ColumnInfo;

// KCachegrind remembers events between files, so a name must never change its meaning.
static const ColumnInfo all_columns[] = {
   {EVENT_IR, 0, "Ir", NULL},
   {EVENT_DR, NEEDS_CACHES, "Dr", NULL},
   {EVENT_DW, NEEDS_CACHES, "Dw", NULL},
   {EVENT_I1MR, NEEDS_CACHES, "I1mr", NULL},
   {EVENT_D1MR, NEEDS_CACHES, "D1mr", NULL},
   {EVENT_D1MW, NEEDS_CACHES, "D1mw", NULL},
   {EVENT_ILMR, NEEDS_CACHES, "ILmr", NULL},
   {EVENT_DLMR, NEEDS_CACHES, "DLmr", NULL},
   {EVENT_DLMW, NEEDS_CACHES, "DLmw", NULL},
   {COLUMN_GC_IR, NEEDS_COLLECTOR, "GcIr", "GC Instructions"},
   {COLUMN_MUTATOR_IR, NEEDS_COLLECTOR, "MutIr", "Mutator Instructions"},
   {COLUMN_CAUSED_IR, NEEDS_SITES, "CausedIr", "Caused GC Instructions"},
   {COLUMN_MINOR_IR, NEEDS_COLLECTOR, "GcMinorIr", "GC Minor Instructions"},
   {COLUMN_ROOTS_IR, NEEDS_COLLECTOR, "GcRootsIr", "GC Roots Instructions"},
   {COLUMN_MARK_IR, NEEDS_COLLECTOR, "GcMarkIr", "GC Mark Instructions"},
   {COLUMN_SWEEP_IR, NEEDS_COLLECTOR, "GcSweepIr", "GC Sweep Instructions"},
   {COLUMN_COMPACT_IR, NEEDS_COLLECTOR, "GcCompactIr", "GC Compact Instructions"},
   {COLUMN_GC_L1_MISSES, NEEDS_COLLECTOR | NEEDS_CACHES, "GcL1m", "GC L1 Misses"},
   {COLUMN_GC_LL_MISSES, NEEDS_COLLECTOR | NEEDS_CACHES, "GcLLm", "GC Last-level Misses"},
   {COLUMN_CAUSED_L1_MISSES, NEEDS_SITES | NEEDS_CACHES, "CausedL1m", "Caused GC L1 Misses"},
   {COLUMN_CAUSED_LL_MISSES, NEEDS_SITES | NEEDS_CACHES, "CausedLLm",
    "Caused GC Last-level Misses"},
   {COLUMN_SYSCALLS, NEEDS_SYSCALLS, "sysCount", NULL},
   {COLUMN_SYSCALL_TIME, NEEDS_SYSCALLS, "sysTime", NULL},
   {COLUMN_SYSCALL_CPU_TIME, NEEDS_NANOSECONDS, "sysCpuTime", "sysCpuTime (system cpu ns)"},
};

static const ColumnInfo* const columns_end = all_columns + COUNT_OF(all_columns);

static Bool is_among(const ColumnInfo* info, Columns columns)
{
   return (info->needs & ~columns) == 0;
}

Columns columns_for(Bool knows_collector, Bool has_caused_cost)
{
   const TimeUnit* systime = callgrind_options.systime;
   return (engine_simulates_caches() ? NEEDS_CACHES : 0) | (knows_collector ? NEEDS_COLLECTOR : 0) |
          (has_caused_cost ? NEEDS_SITES : 0) | (systime ? NEEDS_SYSCALLS : 0) |
          (systime && systime->nanoseconds == 1 ? NEEDS_NANOSECONDS : 0);
}

void columns_write_names(Stream* out, Columns columns)
{
   if (callgrind_options.systime)
      stream_print(out, "event: sysTime : sysTime (elapsed %s)\n",
                   callgrind_options.systime->symbol);
   for (const ColumnInfo* info = all_columns; info != columns_end; info++)
      if (is_among(info, columns) && info->title)
         stream_print(out, "event: %s : %s\n", info->name, info->title);
   stream_print(out, "events:");
   for (const ColumnInfo* info = all_columns; info != columns_end; info++)
      if (is_among(info, columns))
         stream_print(out, " %s", info->name);
   stream_put(out, '\n');
}

void columns_write_cost(Stream* out, Columns columns, const Cost* cost)
{
   for (const ColumnInfo* info = all_columns; info != columns_end; info++) {
      if (!is_among(info, columns))
         continue;
      stream_put(out, ' ');
      stream_put_number(out, info->column == COLUMN_MUTATOR_IR
                                ? cost->of[EVENT_IR] - cost->of[COLUMN_GC_IR]
                                : cost->of[info->column]);
   }
   stream_put(out, '\n');
}
