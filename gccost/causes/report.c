// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/report.h"

#include "causes/causes.h"
#include "causes/evidence.h"
#include "causes/path_table.h"
#include "causes/reasons.h"
#include "engine/engine.h"
#include "heap/paths.h"
#include "output/site_names.h"
#include "output/summary.h"

static const HChar* const cause_ids[N_CAUSES] = {
   [CAUSE_PROMOTION] = "promotion",
   [CAUSE_MAJOR_ALLOCATION] = "major_allocation",
   [CAUSE_PRESSURE] = "pressure",
   [CAUSE_FINALISERS] = "finalisers",
   [CAUSE_PLAIN_ROOTS] = "plain_roots",
   [CAUSE_GENERATIONAL_ROOTS] = "generational_roots",
   [CAUSE_STACK] = "stack",
   [CAUSE_FORCED_MINOR] = "forced_minor",
   [CAUSE_REMEMBERED_SET] = "remembered_set",
   [CAUSE_EXPLICIT] = "explicit",
   [CAUSE_ALLOCATION] = "allocation",
};

static const HChar* const obstacle_ids[N_OBSTACLES] = {
   [OBSTACLE_UNKNOWN_LAYOUT] = "unknown-layout",
   [OBSTACLE_UNEXPECTED_HEAP] = "unexpected-heap",
   [OBSTACLE_OTHER_COLLECTOR] = "other-collector",
};

static Causes gathered;
static Bool gathered_at_end;

static void gather(Results* results, Occasion occasion)
{
   if (gathered.sites)
      VG_(deleteXA)(gathered.sites);
   gathered = causes_gather(occasion != OCCASION_GLANCE, occasion == OCCASION_END);
   gathered_at_end = occasion == OCCASION_END;
   if (gathered.sites)
      path_table_gather(gathered.sites);
   results->has_caused_cost = gathered.sites != NULL;
}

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
   json_open(json, "causes", '{');
   for (Cause cause = 0; cause < N_CAUSES; cause++)
      if (totals->by_cause[cause] > 0)
         json_number(json, cause_ids[cause], totals->by_cause[cause]);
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
   json_number_if(knows_deaths, json, "died_at_end",
                  gathered_at_end ? life->at_flush.dead_promoted + life->at_flush.dead_direct : 0);
   json_number(json, "last_allocated",
               time_part(moment_time(totals->site->last_allocated), work_done(), 1000));
   if (totals->site->last_promoted)
      json_number(json, "last_promoted",
                  time_part(moment_time(totals->site->last_promoted), work_done(), 1000));
}

static void write_site(Stream* out, const Results* results, const SiteTotals* totals)
{
   const Site* site = totals->site;
   Json json = json_begin_record(out, "site");
   json_site(&json, results, site);
   json_number(&json, "allocated", totals->allocated_words);
   json_number(&json, "promoted", totals->promoted_words);
   json_number(&json, "major", totals->major_words);
   add_work(&json, "caused", totals->caused);
   add_causes(&json, totals);
   add_life(&json, totals, gathered.knows_deaths);
   evidence_add_to_site(&json, totals);
   if (site->stub && results_function_number(results, site->stub))
      json_number(&json, "stub", results_function_number(results, site->stub));
   json_end_record(&json);
}

static void write_reason(Stream* out, const ReasonTotals* reason)
{
   static const HChar* const kinds[] = {"minor", "major", "compaction", [COLLECTION_NONE] = NULL};
   Json json = json_begin_record(out, "reason");
   json_text(&json, "collection", kinds[reason->kind]);
   json_text(&json, "id", reason_labels[reason->reason].id);
   json_text(&json, "reason", reason_labels[reason->reason].text);
   json_number(&json, "count", reason->count);
   add_work(&json, "cost", reason->work);
   json_end_record(&json);
}

static void write_point(Stream* out, const HeapPoint* point)
{
   Json json = json_begin_record(out, "heap");
   json_number_if(point->cycle > 0, &json, "cycle", point->cycle);
   json_number(&json, "Ir", point->instructions);
   json_number(&json, "time", time_part(point->time, work_done(), 1001));
   json_number_if(point->heap_words > 0, &json, "heap", point->heap_words);
   json_number(&json, "live", point->live_words);
   json_open(&json, "sites", '[');
   FOR_EACH (const LiveWords, words, point->sites)
      json_pair(&json, NULL, words->site, words->words);
   json_close(&json, ']');
   json_open(&json, "paths", '[');
   FOR_EACH (const LivePath, live, point->paths)
      if (path_has_siblings(live->path))
         json_pair(&json, NULL, live->path->call, live->words);
   json_close(&json, ']');
   json_end_record(&json);
}

static void write_records(Stream* out, const Results* results)
{
   if (!gathered.sites && !gathered.why_off)
      return;
   Json json = json_begin_record(out, "sites");
   json_text(&json, "off", gathered.why_off);
   json_text(&json, "off_id", gathered.why_off ? obstacle_ids[gathered.obstacle] : NULL);
   json_number(&json, "has_lines", gathered.has_lines);
   json_end_record(&json);
   if (!gathered.sites)
      return;
   FOR_EACH (const SiteTotals, totals, gathered.sites)
      write_site(out, results, totals);
   path_table_write(out, results);
   FOR_EACH (const ReasonTotals, reason, reasons_all())
      write_reason(out, reason);
   FOR_EACH (const HeapPoint, point, census_history())
      write_point(out, point);
   if (census_flush_point())
      write_point(out, census_flush_point());
}

static void print_top_cause(const Results* results)
{
   const SiteTotals* top = NULL;
   FOR_EACH (const SiteTotals, totals, gathered.sites)
      if (totals->site->id != 0 && totals->caused.of[WORK_IR] > (top ? top->caused.of[WORK_IR] : 0))
         top = totals;
   if (!top)
      return;
   Position position = top->site->position;
   const HChar *path = position_file_name(position.file), *slash = VG_(strrchr)(path, '/');
   HChar share[16];
   summary_format_share(share, top->caused.of[WORK_IR], results->costs->total.of[COLUMN_GC_IR]);
   VG_(umsg)("Top cause: %s", results_site_name(results, top->site));
   if (position.line > 0)
      VG_(umsg)(" (%s:%u)", slash ? slash + 1 : path, position.line);
   VG_(umsg)
   (", %s of the GC's cost%s%s\n", share, gathered.has_lines ? "" : "; ",
    gathered.has_lines ? "" : gathered.why_no_lines);
}

static void print_summary(const Results* results, Bool is_partial)
{
   if (gathered.sites && !is_partial)
      print_top_cause(results);
   else if (gathered.why_off)
      VG_(umsg)("Allocation sites are off: %s.\n", gathered.why_off);
}

static void add_lifetime_causes(Json* json)
{
   SiteNames names = site_names_begin();
   for (UInt id = 0; id < site_count(); id++)
      if (causes_lifetime(id).caused_instructions > 0)
         site_names_want(&names, site_with_id(id));
   json_open(json, "causes", '[');
   for (UInt id = 0; id < site_count(); id++) {
      if (causes_lifetime(id).caused_instructions == 0)
         continue;
      json_open(json, NULL, '{');
      site_names_add(&names, json, site_with_id(id));
      json_number(json, "caused_Ir", causes_lifetime(id).caused_instructions);
      json_close(json, '}');
   }
   json_close(json, ']');
   site_names_end(&names);
}

static void add_totals(Json* json)
{
   XArray* sites = causes_gather(False, False).sites;
   Lifetime sum = {0};
   for (UInt id = 0; sites && id < site_count(); id++) {
      sum.allocated_words += causes_lifetime(id).allocated_words;
      sum.promoted_words += causes_lifetime(id).promoted_words;
   }
   json_number_if(sites != NULL, json, "allocated_words", sum.allocated_words);
   json_number_if(sites != NULL, json, "promoted_words", sum.promoted_words);
   UWord heap_words = heap_control ? heap_control->heap_words() : 0;
   json_number_if(heap_words > 0, json, "heap_words", heap_words);
   if (sites) {
      add_lifetime_causes(json);
      VG_(deleteXA)(sites);
   } else {
      json_text(json, "causes", NULL);
   }
}

static const HChar* why_off(void)
{
   if (gathered.sites || gathered.why_off)
      return gathered.why_off;
   return heap_listener ? "no runtime reports its heap" : "--alloc-sites=no";
}

static void list_ids(void (*list)(const HChar* family, const HChar* id))
{
   for (Cause cause = 0; cause < N_CAUSES; cause++)
      list("cause", cause_ids[cause]);
   for (Reason reason = REASON_UNKNOWN + 1; reason < N_REASONS; reason++)
      list("reason", reason_labels[reason].id);
   for (Obstacle obstacle = 0; obstacle < N_OBSTACLES; obstacle++)
      list("sites-off", obstacle_ids[obstacle]);
}

const Analysis sites_analysis = {
   .name = "sites",
   .init = causes_init,
   .why_off = why_off,
   .gather = gather,
   .write_records = write_records,
   .print_summary = print_summary,
   .add_totals = add_totals,
   .zero = causes_zero,
   .forget = causes_forget,
   .list_ids = list_ids,
};
