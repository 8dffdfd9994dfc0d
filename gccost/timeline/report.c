// SPDX-License-Identifier: GPL-2.0-or-later
#include "timeline/report.h"

#include "engine/costs/counters.h"
#include "runtimes/described/rules.h"
#include "timeline/pauses.h"

static const HChar* const span_names[N_SPAN_KINDS] = {"minor", "major", "compaction", "other"};

static void add_pause(Json* json, const Pause* pause)
{
   json_open(json, NULL, '[');
   json_number(json, NULL, pause->thread);
   for (const Span* span = pause->spans; span != pause->spans + pause->n_spans; span++) {
      json_open(json, NULL, '[');
      json_text(json, NULL, span_names[span->kind]);
      json_text(json, NULL, role_name(span->phase));
      json_number(json, NULL, span->start);
      json_number(json, NULL, span->length);
      json_text(json, NULL, reason_labels[span->reason].text);
      json_number_if(span->heap_words > 0, json, NULL, span->heap_words);
      json_close(json, ']');
   }
   json_close(json, ']');
}

static void write_timeline(Stream* out, const History* history)
{
   Json json = json_begin_record(out, "timeline");
   json_number(&json, "end", counters_clock());
   json_open(&json, "totals", '{');
   for (UInt kind = 0; kind < N_SPAN_KINDS; kind++)
      if (history->totals[kind].spans > 0)
         json_pair(&json, span_names[kind], history->totals[kind].spans,
                   history->totals[kind].instructions);
   json_close(&json, '}');
   if ((ULong)VG_(sizeXA)(history->kept) < history->n_pauses) {
      json_open(&json, "lengths", '[');
      for (UInt bucket = 0; bucket < N_BUCKETS; bucket++)
         if (history->buckets[bucket] > 0)
            json_pair(&json, NULL, history_bucket_length(bucket), history->buckets[bucket]);
      json_close(&json, ']');
   }
   json_open(&json, "pauses", '[');
   FOR_EACH (Pause* const, pause, history->kept)
      add_pause(&json, *pause);
   json_close(&json, ']');
   json_end_record(&json);
}

static void write_pauses(Stream* out, const Results* results)
{
   if (results->knows_collector)
      write_timeline(out, pauses_gather());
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

static const HChar* why_no_pauses(void)
{
   return rules_measure_collector() ? NULL : "no collector is measured";
}

static void list_span_ids(void (*list)(const HChar* family, const HChar* id))
{
   for (UInt kind = 0; kind < N_SPAN_KINDS; kind++)
      list("span", span_names[kind]);
}

const Analysis pauses_analysis = {
   .name = "pauses",
   .init = pauses_init,
   .why_off = why_no_pauses,
   .write_records = write_pauses,
   .add_totals = add_phases,
   .zero = pauses_zero,
   .list_ids = list_span_ids,
};
