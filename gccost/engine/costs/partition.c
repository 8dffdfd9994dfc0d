// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/costs/partition.h"

#include "base/per_thread.h"

#include "pub_tool_hashtable.h"

typedef struct {
   VgHashNode node;
   Portion portion; // while it is open, less the edge's costs when it was opened
   Bool is_open;
} Entry;

Bool partition_is_on;

static VgHashTable** entries; // by thread; NULL for one that has not run
static UInt n_threads;
static XArray* open_entries; // Entry*

void partition_turn_on(void)
{
   partition_is_on = True;
   entries = NEW_PER_THREAD(VgHashTable*);
   open_entries = NEW_ARRAY(Entry*);
}

static Entry* entry_for(const void* edge_or_spot)
{
   Entry* entry = VG_(HT_lookup)(entries[counters.lane], (UWord)edge_or_spot);
   if (!entry) {
      entry = NEW(Entry);
      entry->node.key = (UWord)edge_or_spot;
      VG_(HT_add_node)(entries[counters.lane], entry);
   }
   return entry;
}

static void add_edge(Entry* entry, ULong sign)
{
   const Edge* edge = (const Edge*)entry->node.key;
   Cost cost = edge_inclusive_cost(edge);
   entry->portion.calls += sign * edge->calls;
   cost_add_columns(&entry->portion.cost, &cost, 0, N_COLUMNS, sign);
}

void partition_use_edge(Edge* edge)
{
   Entry* entry = entry_for(edge);
   if (entry->is_open)
      return;
   entry->is_open = True;
   add_edge(entry, -1ULL);
   VG_(addToXA)(open_entries, &entry);
}

void partition_charge_spot(const Spot* spot, const Cost* late_cost)
{
   cost_add(&entry_for(spot)->portion.cost, late_cost);
}

void partition_settle(void)
{
   if (!partition_is_on)
      return;
   FOR_EACH (Entry*, entry, open_entries) {
      (*entry)->is_open = False;
      add_edge(*entry, 1);
      edge_forget_recent_use((Edge*)(*entry)->node.key);
   }
   array_clear(open_entries);
}

void partition_select(ThreadId tid)
{
   if (!entries[tid]) {
      entries[tid] = VG_(HT_construct)("gccost.partition");
      n_threads++;
   }
   if (tid != counters.lane) {
      partition_settle();
      counters_set_lane(tid);
   }
}

void partition_zero(ThreadId tid)
{
   partition_settle();
   if (partition_has_thread(tid)) {
      VG_(HT_destruct)(entries[tid], VG_(free));
      entries[tid] = VG_(HT_construct)("gccost.partition");
   }
}

Bool partition_has_thread(ThreadId tid)
{
   return partition_is_on && entries[tid];
}

Bool partition_has_several_threads(void)
{
   return n_threads > 1;
}

void partition_keep_only(ThreadId survivor)
{
   FOR_EACH_THREAD (tid) {
      if (tid != survivor && partition_has_thread(tid)) {
         VG_(HT_destruct)(entries[tid], VG_(free));
         entries[tid] = NULL;
         n_threads--;
      }
   }
}

Portion partition_share(ThreadId tid, const void* edge_or_spot)
{
   const Entry* entry = VG_(HT_lookup)(entries[tid], (UWord)edge_or_spot);
   Portion portion = entry ? entry->portion : (Portion){0};
   cost_set_caused(&portion.cost, (Work){0});
   return portion;
}
