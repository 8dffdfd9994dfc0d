// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/described/generations.h"

#include "base/observers.h"
#include "engine/costs/counters.h"

// The collector's.
typedef struct {
   ULong in_turn, concurrent;
} Instructions;

typedef struct Generations {
   Bool are_known, counts_objects;
   Bool has_background;
   Generation each[N_GENERATIONS];
   Generation *latest, *oldest; // of those collected; NULL before the first collection
   Instructions settled;        // already given to generations
} Generations;

static OBSERVERS(const Runtime* runtime, Long generation) observers;

void generations_adopt(Runtime* runtime)
{
   runtime->generations = NEW(Generations);
   FOR_EACH (const Rule, rule, runtime->description->rules)
      runtime->generations->has_background |= rule->kind == RULE_BACKGROUND;
}

void generations_give_up(const Runtime* runtime)
{
   runtime->generations->are_known = False;
}

static Instructions work_so_far(const Generations* all)
{
   const Cost* total = counters_total();
   ULong major = total->of[COLUMN_MARK_IR] + total->of[COLUMN_SWEEP_IR];
   ULong concurrent = all->has_background ? major : 0;
   return (Instructions){total->of[COLUMN_GC_IR] - concurrent, concurrent};
}

static void settle(Generations* all)
{
   Instructions now = work_so_far(all);
   if (all->latest) {
      all->latest->instructions += now.in_turn - all->settled.in_turn;
      all->oldest->instructions += now.concurrent - all->settled.concurrent;
   }
   all->settled = now;
}

void generations_declare(const Runtime* runtime)
{
   runtime->generations->are_known = True;
}

void generations_work_for(const Runtime* runtime, Long generation)
{
   Generations* all = runtime->generations;
   settle(all);
   all->are_known &= generation >= 0 && generation < N_GENERATIONS;
   all->latest = all->are_known ? &all->each[generation] : NULL;
   if (all->latest && (!all->oldest || all->oldest < all->latest))
      all->oldest = all->latest;
}

void generations_begin(const Runtime* runtime, Long generation)
{
   generations_work_for(runtime, generation);
   if (runtime->generations->latest && counters.counting)
      runtime->generations->latest->collections++;
   NOTIFY(observers, runtime, generation);
}

void generations_observe(void (*observer)(const Runtime* runtime, Long generation))
{
   OBSERVE(observers, observer);
}

void generations_add_objects(const Runtime* runtime, ULong examined, ULong freed)
{
   if (runtime->generations->latest && counters.counting) {
      runtime->generations->latest->examined += examined;
      runtime->generations->latest->freed += freed;
   }
}

void generations_declare_objects(const Runtime* runtime, Bool are_counted)
{
   runtime->generations->counts_objects = are_counted;
}

Bool generations_count_objects(void)
{
   return runtime_found() && runtime_found()->generations->counts_objects;
}

UInt generations_gather(Generation generations[N_GENERATIONS])
{
   Generations* all = runtime_found() ? runtime_found()->generations : NULL;
   if (!all || !all->are_known)
      return 0;
   settle(all);
   UInt count = 1;
   for (UInt i = 0; i < N_GENERATIONS; i++) {
      generations[i] = all->each[i];
      count = generations[i].collections > 0 || generations[i].instructions > 0 ? i + 1 : count;
   }
   return count;
}

void generations_zero(void)
{
   FOR_EACH (const Runtime*, runtime, runtimes_all()) {
      Generations* all = (*runtime)->generations;
      VG_(memset)(all->each, 0, sizeof all->each);
      all->settled = work_so_far(all);
   }
}
