// SPDX-License-Identifier: GPL-2.0-or-later
#include "memory/report.h"

#include "heap/buffers.h"
#include "heap/survey.h"
#include "heap/trend.h"
#include "memory/resident.h"
#include "output/site_names.h"
#include "runtimes/heap_events.h"

enum { PARTS_OF_WORK = 20, SITES_IN_TOTALS = 50 };

static const HChar* const root_ids[N_ROOT_KINDS] = {
   [ROOT_GLOBAL] = "global",       [ROOT_STACK] = "stack", [ROOT_C] = "c_root",
   [ROOT_FINALISER] = "finaliser", [ROOT_OTHER] = "other", [ROOT_OUTSIDE] = "outside"};

static Resident at_end;
static Bool is_last;

static void gather(Results* results, Occasion occasion)
{
   at_end = resident_now();
   is_last = occasion == OCCASION_END;
}

static Bool knows_live(const Results* results)
{
   return results->has_caused_cost && census_knows_live();
}

static void add_account(Json* json, Resident account)
{
   json_open(json, "resident", '{');
   json_number(json, "live", account.live);
   json_number(json, "free_heap", account.free_heap);
   json_number(json, "minor_heaps", account.minor_heaps);
   json_number_if(c_heap != NULL, json, "c", account.c);
   json_number(json, "stacks", account.stacks);
   json_number(json, "other", account.other);
   json_close(json, '}');
}

static void write_memory(Stream* out, const Results* results)
{
   Bool is_known = knows_live(results);
   Peaks peaks = is_known ? census_peaks() : (Peaks){0};
   const HeapPoint* flush = is_known ? census_flush_point() : NULL;
   Resident peak = resident_peak();
   // If the last look failed, as after chroot, the earlier ones say nothing of the peak.
   Bool knows_resident = at_end.total > 0;
   Bool has_account = is_known && knows_resident && resident_has_account();
   Json json = json_begin_record(out, "memory");
   json_number_if(is_known, &json, "peak_live_words", peaks.live_words);
   json_number_if(is_known, &json, "peak_live_bytes", peaks.live_bytes);
   json_number_if(peaks.heap_words > 0, &json, "peak_heap_words", peaks.heap_words);
   json_number_if(c_heap != NULL, &json, "peak_c_bytes", c_heap ? c_heap->peak_bytes() : 0);
   json_number_if(knows_resident, &json, "peak_resident_bytes", peak.total);
   UWord overhead = is_known ? (UWord)heap_control->space_overhead() : 0;
   json_number_if(overhead > 0, &json, "space_overhead", overhead);
   if (has_account)
      add_account(&json, peak);
   else
      json_text(&json, "resident", NULL);
   json_open(&json, "end", '{');
   json_number_if(flush != NULL, &json, "live_words", flush ? flush->live_words : 0);
   json_number_if(flush && c_heap, &json, "live_c_bytes", flush ? flush->live_c_bytes : 0);
   json_number_if(knows_resident, &json, "resident_bytes", at_end.total);
   json_number_if(has_account, &json, "heap_bytes", at_end.major_heap);
   json_close(&json, '}');
   json_end_record(&json);
}

// A global has no line of its own, but the block that it points to was made by its `let`.
static void add_root_and_path(Json* json, const Container* container)
{
   const RootLabel* root = &container->root;
   HChar* unit = root->unit ? heap_control->name_unit(root->unit) : NULL;
   json_open(json, "root", '{');
   json_text(json, "kind", root_ids[root->kind]);
   json_number(json, "site",
               root->spot ? heap_control->site_of(root->spot)->id : container->rooted_site);
   json_text(json, "unit", unit);
   json_close(json, '}');
   VG_(free)(unit);
   json_open(json, "path", '[');
   for (UInt i = 0; i < container->path_length; i++)
      if (root->spot || container->path[i] != container->rooted_site)
         json_number(json, NULL, container->path[i]);
   json_close(json, ']');
}

static void add_contents(Json* json, const Container* container)
{
   json_open(json, "contents", '[');
   for (UInt i = 0; i < container->n_contents; i++) {
      const Content* content = &container->contents[i];
      json_open(json, NULL, '[');
      json_number(json, NULL, content->site);
      json_number(json, NULL, content->blocks);
      json_number(json, NULL, content->words);
      json_number_if(c_heap != NULL, json, NULL, content->c_bytes);
      json_close(json, ']');
   }
   json_close(json, ']');
}

// The length may be in a record around the container, as in OCaml 5's Buffer.
static ULong written_after(const Holders* holders, const Container* container)
{
   const Container* around = container->parent == NO_PARENT
                                ? container
                                : VG_(indexXA)(holders->containers, container->parent);
   Bool is_wrapper =
      around->buffer && around->retained_words <= container->retained_words + LINK_WORDS;
   return VG_MAX(buffers_written_after(container->buffer),
                 is_wrapper ? buffers_written_after(around->buffer) : 0);
}

static void add_growth(Json* json, const Holders* holders, const Container* container)
{
   ULong born[PARTS_OF_WORK] = {0};
   Long kept[PARTS_OF_WORK];
   for (UInt period = 0; period < BIRTH_PERIODS; period++)
      born[time_part(holders->time / (2 * BIRTH_PERIODS) * (2 * period + 1), work_done(),
                     PARTS_OF_WORK)] += container->born[period];
   trend_of(container->entries.site, kept, PARTS_OF_WORK);
   json_number(json, "adder", container->entries.site);
   json_number(json, "entries", container->n_entries);
   json_number(json, "adder_blocks", container->entries.blocks);
   json_number(json, "adder_words", container->entries.words);
   if (container->buffer)
      json_number(json, "written_after",
                  time_part(written_after(holders, container), work_done(), 1001));
   json_open(json, "born", '[');
   for (UInt part = 0; part < PARTS_OF_WORK; part++)
      json_number(json, NULL, born[part]);
   json_close(json, ']');
   json_open(json, "kept", '[');
   for (UInt part = 0; part < PARTS_OF_WORK; part++)
      json_number_if(kept[part] >= 0, json, NULL, (ULong)kept[part]);
   json_close(json, ']');
}

static void write_holders(Stream* out, const Holders* holders)
{
   if (!holders->containers)
      return;
   Json json = json_begin_record(out, "holders");
   json_open(&json, "at", '[');
   if (holders == survey_holders_at_peak())
      json_text(&json, NULL, "peak");
   if (holders == survey_holders_at_flush())
      json_text(&json, NULL, "end");
   if (holders == survey_holders_at_rise())
      json_text(&json, NULL, "rise");
   json_close(&json, ']');
   json_number(&json, "live_words", holders->live_words);
   json_number_if(c_heap != NULL, &json, "live_c_bytes", holders->live_c_bytes);
   json_number(&json, "time", time_part(holders->time, work_done(), 1001));
   json_open(&json, "containers", '[');
   FOR_EACH (const Container, container, holders->containers) {
      json_open(&json, NULL, '{');
      json_number_if(container->parent != NO_PARENT, &json, "parent", (ULong)container->parent);
      json_number(&json, "site", container->site);
      json_number(&json, "is_group", container->is_group);
      if (container->is_result)
         json_number(&json, "is_result", True);
      json_number(&json, "blocks", container->blocks);
      json_number(&json, "own_words", container->own_words);
      json_number(&json, "made", time_part(moment_time(container->made), work_done(), 1001));
      json_number(&json, "retained_words", container->retained_words);
      json_number_if(c_heap != NULL, &json, "retained_c_bytes", container->retained_c_bytes);
      add_root_and_path(&json, container);
      add_contents(&json, container);
      add_growth(&json, holders, container);
      json_close(&json, '}');
   }
   json_close(&json, ']');
   json_end_record(&json);
}

static void write_dropped_stacks(Stream* out)
{
   const XArray* by_site = survey_dropped_stacks(is_last);
   Json json = json_begin_record(out, "fibers");
   json_open(&json, "dropped", '[');
   for (Word id = 0; id < VG_(sizeXA)(by_site); id++) {
      const DroppedStacks* dropped = VG_(indexXA)(by_site, id);
      if (dropped->count == 0)
         continue;
      json_open(&json, NULL, '[');
      json_number(&json, NULL, (ULong)id);
      json_number(&json, NULL, dropped->count);
      json_number(&json, NULL, dropped->bytes);
      json_close(&json, ']');
   }
   json_close(&json, ']');
   json_end_record(&json);
}

static void write_records(Stream* out, const Results* results)
{
   write_memory(out, results);
   if (!knows_live(results))
      return;
   write_holders(out, survey_holders_at_peak());
   if (survey_holders_at_flush() != survey_holders_at_peak())
      write_holders(out, survey_holders_at_flush());
   write_holders(out, survey_holders_at_rise());
   write_dropped_stacks(out);
}

static void print_mebibytes(const HChar* before, ULong bytes, const HChar* after)
{
   ULong tenths = (bytes * 10 + (1 << 19)) >> 20;
   VG_(umsg)("%s%'llu.%llu MiB%s", before, tenths / 10, tenths % 10, after);
}

static void print_summary(const Results* results, Bool is_partial)
{
   if (is_partial || at_end.total == 0)
      return;
   print_mebibytes("Memory: peak ", resident_peak().total, " resident");
   if (knows_live(results))
      print_mebibytes("; at most ", census_peaks().live_bytes, " live");
   VG_(umsg)("\n");
}

static Int most_live_first(const void* a, const void* b)
{
   return compare_words(((const LiveWords*)b)->words, ((const LiveWords*)a)->words);
}

static void add_live_sites(Json* json)
{
   XArray* sites = NEW_ARRAY(LiveWords);
   for (UInt id = 0; id < site_count(); id++)
      if (trend_latest(id) > 0)
         VG_(addToXA)(sites, &(LiveWords){id, trend_latest(id)});
   VG_(setCmpFnXA)(sites, most_live_first);
   VG_(sortXA)(sites);
   VG_(dropTailXA)(sites, VG_MAX(VG_(sizeXA)(sites) - SITES_IN_TOTALS, 0));
   SiteNames names = site_names_begin();
   FOR_EACH (const LiveWords, live, sites)
      site_names_want(&names, site_with_id(live->site));
   json_open(json, "live", '[');
   FOR_EACH (const LiveWords, live, sites) {
      json_open(json, NULL, '{');
      site_names_add(&names, json, site_with_id(live->site));
      json_number(json, "words", live->words);
      json_close(json, '}');
   }
   json_close(json, ']');
   site_names_end(&names);
   VG_(deleteXA)(sites);
}

static void add_totals(Json* json)
{
   ULong resident = resident_now().total;
   Live live = survey_latest();
   json_number_if(resident > 0, json, "resident_bytes", resident);
   json_number(json, "walks", live.n_walks);
   json_number_if(live.n_walks > 0, json, "live_words", live.words);
   json_number_if(live.n_walks > 0 && c_heap, json, "live_c_bytes", live.c_bytes);
   if (live.n_walks > 0)
      add_live_sites(json);
   else
      json_text(json, "live", NULL);
}

static void list_ids(void (*list)(const HChar* family, const HChar* id))
{
   for (RootKind kind = 0; kind < N_ROOT_KINDS; kind++)
      list("root", root_ids[kind]);
}

const Analysis memory_analysis = {
   .name = "memory",
   .init = resident_init,
   .gather = gather,
   .write_records = write_records,
   .print_summary = print_summary,
   .add_totals = add_totals,
   .zero = resident_zero,
   .list_ids = list_ids,
};
