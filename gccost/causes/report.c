// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/report.h"

#include "causes/reasons.h"
#include "engine/engine.h"
#include "output/json.h"

static void add_work(Json* json, const HChar* key, Work work)
{
   json_open(json, key, '{');
   json_number(json, "Ir", work.of[WORK_IR]);
   if (engine_simulates_caches()) {
      json_number(json, "L1m", work.of[WORK_L1_MISSES]);
      json_number(json, "LLm", work.of[WORK_LL_MISSES]);
   }
   json_close(json, '}');
}

static void add_causes(Json* json, const SiteTotals* totals)
{
   static const HChar* const names[N_CAUSES] = {
      "promotion",      "major_allocation",   "pressure",  "finalisers",
      "plain_roots",    "generational_roots", "stack",     "forced_minor",
      "remembered_set", "explicit",           "allocation"};
   json_open(json, "causes", '{');
   for (Cause cause = 0; cause < N_CAUSES; cause++)
      if (totals->by_cause[cause] > 0)
         json_number(json, names[cause], totals->by_cause[cause]);
   json_close(json, '}');
}

static void add_life(Json* json, const SiteTotals* totals, Bool knows_deaths)
{
   const Life* life = &totals->life;
   json_number_if(census_knows_live(), json, "peak_live", life->peak);
   json_number_if(census_knows_live(), json, "live_at_peak", life->at_heap_peak);
   json_number_if(census_knows_live_at_flush(), json, "live_at_exit", life->at_flush.live);
   json_number_if(knows_deaths, json, "died_young", totals->died_young_words);
   json_number_if(knows_deaths, json, "died_promoted", life->dead_promoted);
   json_number_if(knows_deaths, json, "died_major", life->dead_direct);
}

static void write_site(Stream* out, const Results* results, const SiteTotals* totals)
{
   const Site* site = totals->site;
   Json json = json_begin_record(out, "site");
   json_number(&json, "id", site->id);
   if (site->id == 0 || site->name)
      json_text(&json, "name", results_site_name(results, site));
   else
      json_number(&json, "function", results->costs->functions[site->function->id].number);
   json_position(&json, site->position);
   json_number(&json, "allocated", totals->allocated_words);
   json_number(&json, "promoted", totals->promoted_words);
   json_number(&json, "major", totals->major_words);
   add_work(&json, "caused", totals->caused);
   add_causes(&json, totals);
   add_life(&json, totals, results->causes.knows_deaths);
   if (site->stub && results->costs->functions[site->stub->id].number)
      json_number(&json, "stub", results->costs->functions[site->stub->id].number);
   json_end_record(&json);
}

static void write_reason(Stream* out, const Reason* reason)
{
   static const HChar* const kinds[] = {"minor", "major", "compaction", [COLLECTION_NONE] = NULL};
   Json json = json_begin_record(out, "reason");
   json_text(&json, "collection", kinds[reason->kind]);
   json_text(&json, "reason", reason->text);
   json_number(&json, "count", reason->count);
   add_work(&json, "cost", reason->work);
   json_end_record(&json);
}

static void write_point(Stream* out, const HeapPoint* point)
{
   Json json = json_begin_record(out, "heap");
   json_number_if(point->cycle > 0, &json, "cycle", point->cycle);
   json_number(&json, "Ir", point->instructions);
   json_number_if(point->heap_words > 0, &json, "heap", point->heap_words);
   json_number(&json, "live", point->live_words);
   json_open(&json, "sites", '[');
   FOR_EACH (const LiveWords, words, point->sites) {
      json_open(&json, NULL, '[');
      json_number(&json, NULL, words->site);
      json_number(&json, NULL, words->words);
      json_close(&json, ']');
   }
   json_close(&json, ']');
   json_end_record(&json);
}

void heap_records_write(Stream* out, const Results* results)
{
   const Causes* causes = &results->causes;
   if (!causes->sites && !causes->why_off)
      return;
   Json json = json_begin_record(out, "sites");
   json_text(&json, "off", causes->why_off);
   json_number(&json, "has_lines", causes->has_lines);
   json_end_record(&json);
   if (!causes->sites)
      return;
   FOR_EACH (const SiteTotals, totals, causes->sites)
      write_site(out, results, totals);
   FOR_EACH (const Reason, reason, reasons_all())
      write_reason(out, reason);
   FOR_EACH (const HeapPoint, point, census_history())
      write_point(out, point);
   if (census_flush_point())
      write_point(out, census_flush_point());
}
