// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/runtime_records.h"

#include "output/json.h"
#include "runtimes/described/generations.h"
#include "runtimes/described/notes.h"
#include "runtimes/domains.h"

// The collector's instructions are not kept by runtime.
static Bool has_one_collector(void)
{
   FOR_EACH (const Runtime*, runtime, runtimes_all())
      if (*runtime != runtime_found() && (*runtime)->has_collected)
         return False;
   return True;
}

static void write_generations(Stream* out)
{
   Generation generations[N_GENERATIONS];
   UInt count = generations_gather(generations);
   if (count == 0)
      return;
   Json json = json_begin_record(out, "generations");
   json_open(&json, "generations", '[');
   for (UInt i = 0; i < count; i++) {
      json_open(&json, NULL, '{');
      json_number(&json, "collections", generations[i].collections);
      json_number_if(has_one_collector(), &json, "Ir", generations[i].instructions);
      json_number_if(generations_count_objects(), &json, "examined", generations[i].examined);
      json_number_if(generations_count_objects(), &json, "freed", generations[i].freed);
      json_close(&json, '}');
   }
   json_close(&json, ']');
   json_end_record(&json);
}

static void write_domains(Stream* out)
{
   if (domains_started == 0)
      return;
   Json json = json_begin_record(out, "domains");
   json_number(&json, "count", domains_started);
   json_end_record(&json);
}

static void write_note(const HChar* sentence, void* out)
{
   Json json = json_begin_record(out, "note");
   json_text(&json, "text", sentence);
   json_end_record(&json);
}

void runtime_records_write(Stream* out)
{
   write_generations(out);
   write_domains(out);
   notes_visit(write_note, out);
}
