// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/chains.h"

#include "heap/block_records.h"
#include "heap/survey.h"
#include "heap/walker.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/major_heap.h"
#include "runtimes/ocaml/origin.h"

enum { MAX_STORES = 1 << 14 };

typedef struct {
   Site* site;
   Addr field;
   UWord value; // young, and then its copy
   UInt weight;
   Bool is_in_young_block;
   Bool stood; // as the collection began
} Store;

static XArray *young_stores, *promoted_stores; // Store

// The last minor collection: its blocks' records, and when it ended.
static UWord first_record, records_end;
static ULong ended_at, markings_before;
static Bool is_unchecked;

void ocaml_chains_note_store(Site* site, Addr field, UWord value, UInt weight)
{
   Range young = running_domain->minor_heap;
   Store store = {site, field, value, weight, range_contains(young, field)};
   if (value % sizeof(UWord) == 0 && range_contains(young, value) &&
       VG_(sizeXA)(young_stores) < MAX_STORES)
      VG_(addToXA)(young_stores, &store);
}

static void before_minor(const Edge* edge, const Registers* registers, const void* data)
{
   FOR_EACH (Store, store, young_stores)
      store->stood |= guest_pointer_at(store->field) == store->value;
   array_clear(promoted_stores);
   first_record = block_records.count;
   markings_before = ocaml_markings_ended();
   is_unchecked = False;
}

static void after_promotion(const Edge* edge, const Registers* registers, const void* data)
{
   Word n_kept = 0;
   FOR_EACH (Store, store, young_stores) {
      if (!range_contains(running_domain->minor_heap, store->value)) {
         *(Store*)VG_(indexXA)(young_stores, n_kept++) = *store; // another domain's
      } else if (store->stood && value_after_minor(store->value) != store->value) {
         store->value = value_after_minor(store->value);
         VG_(addToXA)(promoted_stores, store);
      }
   }
   VG_(dropTailXA)(young_stores, VG_(sizeXA)(young_stores) - n_kept);
}

static void after_minor(const Edge* edge, const Registers* registers, const void* data)
{
   records_end = block_records.count;
   ended_at = work_done();
   is_unchecked = True;
}

// If the program has run since, blocks may have died since. If a cycle's marking has ended,
// records have moved.
static void after_walk(void)
{
   if (!is_unchecked || work_done() != ended_at || ocaml_markings_ended() != markings_before)
      return;
   is_unchecked = False;
   for (UWord i = first_record; i < records_end; i++) {
      const BlockRecord* record = block_record(i);
      Traits* traits = &site_with_id(record->site)->traits;
      UWord words = record->is_counted && !record->is_direct ? record->words : 0;
      traits->checked += words;
      traits->dead_when_promoted += record->is_dead ? words : 0;
   }
   FOR_EACH (const Store, store, promoted_stores) {
      Traits* traits = &store->site->traits;
      if (!walker_has_reached(store->value - sizeof(UWord)))
         *(store->is_in_young_block ? &traits->links_from_young : &traits->links_from_old) +=
            store->weight;
   }
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook minor = {"promotion chains", HOOK_HEAP, before_minor, after_minor};
   static const Hook promoted = {"promotion chains", HOOK_HEAP, after_promotion, NULL};
   if (edge_enters_phase(edge, ROLE_MINOR))
      edge_add_hook(edge, &minor, NULL);
   else if (ocaml_runtime_function_is(edge->callee, ocaml_abi.version->promotion_ends))
      edge_add_hook(edge, &promoted, NULL);
}

void ocaml_chains_init(void)
{
   young_stores = NEW_ARRAY(Store);
   promoted_stores = NEW_ARRAY(Store);
   survey_observe(after_walk);
   edges_observe(STAGE_READ, on_edge);
}
