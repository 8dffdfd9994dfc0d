// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/totals.h"

#include "engine/costs/counters.h"
#include "engine/costs/switches.h"
#include "output/analysis.h"
#include "output/json.h"
#include "runtimes/described/collections.h"
#include "runtimes/described/notes.h"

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

static void add_note(const HChar* sentence, void* json)
{
   json_text(json, NULL, sentence);
}

void totals_write(Stream* out)
{
   Json json = {out, False};
   json_open(&json, NULL, '{');
   add_runtime(&json, runtime_found());
   json_number(&json, "instrumented", switches.is_instrumenting);
   json_number(&json, "Ir", counters_counted());

   add_collections(&json);
   EACH_ANALYSIS(add_totals, &json);
   json_open(&json, "notes", '[');
   notes_visit(add_note, &json);
   json_close(&json, ']');
   json_end_record(&json);
}
