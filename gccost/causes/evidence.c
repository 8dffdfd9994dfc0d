// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/evidence.h"

#include "heap/cycles.h"
#include "runtimes/mechanisms.h"

static const HChar* const block_ids[N_BLOCK_KINDS] = {
   [BLOCK_RECORD] = "record",
   [BLOCK_ARRAY] = "array",
   [BLOCK_FLOAT] = "float",
   [BLOCK_BOXED_INTEGER] = "boxed-integer",
   [BLOCK_CLOSURE] = "closure",
   [BLOCK_STRING] = "string",
   [BLOCK_FLOAT_ARRAY] = "float-array",
   [BLOCK_CUSTOM] = "custom",
   [BLOCK_EPHEMERON] = "ephemeron",
   [BLOCK_ABSTRACT] = "abstract",
   [BLOCK_THUNK] = "thunk",
   [BLOCK_STACK] = "stack",
};

static void add_main_kind(Json* json, const HChar* key, const Made made[N_BLOCK_KINDS])
{
   BlockKind most = 0;
   for (BlockKind kind = 0; kind < N_BLOCK_KINDS; kind++)
      if (made[kind].words > made[most].words)
         most = kind;
   if (made[most].blocks == 0)
      return;
   json_open(json, key, '{');
   json_text(json, "kind", block_ids[most]);
   json_number(json, "words", (made[most].words + made[most].blocks / 2) / made[most].blocks);
   json_close(json, '}');
}

// What a line makes most of may all die young, so what reaches the major heap is told apart.
static void add_blocks(Json* json, const Traits* traits)
{
   Made all[N_BLOCK_KINDS] = {{0}};
   for (Route route = 0; route < N_ROUTES; route++)
      for (BlockKind kind = 0; kind < N_BLOCK_KINDS; kind++) {
         all[kind].blocks += traits->made[route][kind].blocks;
         all[kind].words += traits->made[route][kind].words;
      }
   const Made* promoted = traits->made[ROUTE_PROMOTED];
   add_main_kind(json, "block", all);
   add_main_kind(json, "promoted_block", promoted);
   add_main_kind(json, "major_block", traits->made[ROUTE_DIRECT]);
   json_number(json, "boxed_float", all[BLOCK_FLOAT].words);
   json_number(json, "boxed_integer", all[BLOCK_BOXED_INTEGER].words);
   json_number(json, "boxed_promoted",
               promoted[BLOCK_FLOAT].words + promoted[BLOCK_BOXED_INTEGER].words);
}

void evidence_add_to_site(Json* json, const SiteTotals* totals)
{
   const Traits* traits = &totals->site->traits;
   add_blocks(json, traits);
   json_number(json, "marked", traits->marked);
   if (mechanisms.counts_copies)
      json_number(json, "copied", traits->copied);
   json_number(json, "marked_integer", traits->marked_integers);
   json_number_if(totals->knows_promoted_dead, json, "promoted_dead", totals->promoted_dead_words);
}

// Such a site may have made nothing, and so have no record of its own.
static void add_place(Json* json, const Results* results, const Site* site)
{
   UInt function =
      site->id == 0 || site->name ? 0 : results_function_number(results, site->function);
   if (function)
      json_number(json, "function", function);
   else
      json_text(json, "name", site->name ? site->name : site_name(site_with_id(0), NULL));
   json_position(json, site->position);
}

static void add_site_or_null(Json* json, const HChar* key, const Results* results, const Site* site)
{
   if (!site || site->id == 0) {
      json_text(json, key, NULL);
      return;
   }
   json_open(json, key, '{');
   add_place(json, results, site);
   json_close(json, '}');
}

static void add_stores(Json* json, const Results* results)
{
   json_open(json, "stores", '[');
   for (UInt id = 1; id < site_count(); id++) {
      const Traits* traits = &site_with_id(id)->traits;
      const ULong* stores = traits->stores;
      if (!(stores[STORE_OF_INTEGER] | stores[STORE_OF_BOX] | stores[STORE_OF_POINTER]))
         continue;
      json_open(json, NULL, '{');
      add_place(json, results, site_with_id(id));
      json_number(json, "integers", stores[STORE_OF_INTEGER]);
      json_number(json, "boxes", stores[STORE_OF_BOX]);
      json_number(json, "pointers", stores[STORE_OF_POINTER]);
      json_number(json, "links_from_young", traits->links_from_young);
      json_number(json, "links_from_old", traits->links_from_old);
      json_close(json, '}');
   }
   json_close(json, ']');
}

static void add_cycles(Json* json)
{
   json_open(json, "cycles", '[');
   FOR_EACH (const Cycles, cycles, cycles_all()) {
      json_open(json, NULL, '[');
      json_number(json, NULL, cycles->count);
      json_number(json, NULL, cycles->marked_words);
      json_number(json, NULL, cycles->kept_words);
      json_number(json, NULL, cycles->freed_words);
      json_close(json, ']');
   }
   json_close(json, ']');
}

static void add_settings(Json* json, const Results* results)
{
   Settings settings = mechanisms.settings();
   json_open(json, "settings", '{');
   for (UInt i = 0; i < MAX_SETTINGS && settings.each[i].name; i++)
      json_number(json, settings.each[i].name, settings.each[i].value);
   json_close(json, '}');
   add_site_or_null(json, "setter", results, settings.setter);
}

static void write_records(Stream* out, const Results* results)
{
   if (!results->has_caused_cost || !mechanisms.settings)
      return;
   UInt searcher =
      mechanisms.list_searcher ? results_function_number(results, mechanisms.list_searcher) : 0;
   Json json = json_begin_record(out, "evidence");
   add_settings(&json, results);
   json_number_if(searcher > 0, &json, "list_searcher", searcher);
   json_number(&json, "ephemeron_marking_Ir", mechanisms.ephemeron_marking);
   json_number(&json, "idle_wakings", mechanisms.idle_wakings);
   add_site_or_null(&json, "spawner", results, mechanisms.spawner);
   add_cycles(&json);
   add_stores(&json, results);
   json_end_record(&json);
}

static void zero(void)
{
   for (UInt id = 0; heap_control && id < site_count(); id++)
      site_with_id(id)->traits = (Traits){0};
   mechanisms.ephemeron_marking = mechanisms.idle_wakings = 0;
   cycles_zero();
}

static void list_ids(void (*list)(const HChar* family, const HChar* id))
{
   for (BlockKind kind = 0; kind < N_BLOCK_KINDS; kind++)
      list("block", block_ids[kind]);
}

const Analysis evidence_analysis = {
   .name = "evidence",
   .write_records = write_records,
   .zero = zero,
   .list_ids = list_ids,
};
