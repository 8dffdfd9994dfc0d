// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/totals.h"

#include "engine/costs/counters.h"
#include "engine/costs/switches.h"
#include "output/json.h"
#include "output/results.h"
#include "runtimes/described/collections.h"
#include "runtimes/described/notes.h"
#include "runtimes/described/rules.h"
#include "timeline/pauses.h"

static void add_runtime(Json* json, const Runtime* runtime)
{
   if (!runtime) {
      json_text(json, "runtime", NULL);
      return;
   }
   json_open(json, "runtime", '{');
   json_text(json, "name", runtime->description->name);
   json_text(json, "title", runtime->description->title);
   json_text(json, "version", runtime->version);
   json_text(json, "mode", runtime->mode);
   json_close(json, '}');
}

static void add_phases(Json* json)
{
   if (!rules_measure_collector()) {
      json_text(json, "phases", NULL);
      return;
   }
   json_open(json, "phases", '{');
   for (Role phase = FIRST_PHASE; phase < N_ROLES; phase++)
      if (rules_measure(phase) || pauses_instructions_in(phase) > 0)
         json_number(json, role_name(phase), pauses_instructions_in(phase));
   json_close(json, '}');
}

static void add_collections(Json* json)
{
   json_open(json, "collections", '{');
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++) {
      ULong count;
      Bool is_known = collections_count(kind, &count);
      json_number_if(is_known, json, collection_name(kind), count);
   }
   json_close(json, '}');
}

static void add_memory(Json* json, Bool has_sites)
{
   Lifetime sum = {0};
   for (UInt id = 0; has_sites && id < site_count(); id++) {
      sum.allocated_words += causes_lifetime(id).allocated_words;
      sum.promoted_words += causes_lifetime(id).promoted_words;
   }
   json_number_if(has_sites, json, "allocated_words", sum.allocated_words);
   json_number_if(has_sites, json, "promoted_words", sum.promoted_words);
   UWord heap_words = heap_control ? heap_control->heap_words() : 0;
   json_number_if(heap_words > 0, json, "heap_words", heap_words);
   ULong c_bytes;
   Bool knows_c_bytes = audit_live_bytes(&c_bytes);
   json_number_if(knows_c_bytes, json, "c_bytes", c_bytes);
}

static void add_causes(Json* json)
{
   Bool* is_cause = VG_(calloc)("gccost.totals", function_count(), sizeof(Bool));
   Name* names = VG_(calloc)("gccost.totals", function_count(), sizeof(Name));
   for (UInt id = 0; id < site_count(); id++)
      is_cause[site_with_id(id)->function->id] |= causes_lifetime(id).caused_instructions > 0;
   names_assign(names, is_cause, runtime_decode_name);

   json_open(json, "causes", '[');
   for (UInt id = 0; id < site_count(); id++) {
      if (causes_lifetime(id).caused_instructions == 0)
         continue;
      json_open(json, NULL, '{');
      json_number(json, "id", id);
      json_text(json, "function", site_name(site_with_id(id), names));
      json_position(json, site_with_id(id)->position);
      json_number(json, "caused_Ir", causes_lifetime(id).caused_instructions);
      json_close(json, '}');
   }
   json_close(json, ']');

   for (UInt id = 0; id < function_count(); id++)
      VG_(free)(names[id].text);
   VG_(free)(names);
   VG_(free)(is_cause);
}

static void add_note(const HChar* sentence, void* json)
{
   json_text(json, NULL, sentence);
}

void totals_write(Stream* out)
{
   XArray* sites = causes_gather(False, False).sites;
   Json json = {out, False};
   json_open(&json, NULL, '{');
   add_runtime(&json, runtime_found());
   json_number(&json, "instrumented", switches.is_instrumenting);
   json_number(&json, "Ir", counters_counted());
   add_phases(&json);
   add_collections(&json);
   add_memory(&json, sites != NULL);
   if (sites) {
      add_causes(&json);
      VG_(deleteXA)(sites);
   } else {
      json_text(&json, "causes", NULL);
   }
   json_open(&json, "notes", '[');
   notes_visit(add_note, &json);
   json_close(&json, ']');
   json_end_record(&json);
}
