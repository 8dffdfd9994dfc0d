// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/records.h"

#include "base/limits.h"
#include "engine/costs/switches.h"
#include "engine/engine.h"
#include "output/analysis.h"
#include "output/json.h"
#include "output/launcher.h"
#include "output/process.h"
#include "output/runtime_records.h"
#include "runtimes/heap_events.h"
#include "runtimes/stub_events.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"

enum { FORMAT_VERSION = 1 };

static const HChar* const measure_ids[N_MEASURES] = {[MEASURES_SITES] = "sites",
                                                     [MEASURES_REASONS] = "reasons",
                                                     [MEASURES_STUBS] = "stubs",
                                                     [MEASURES_STUB_HEAP] = "stub-heap"};

void records_write_format(Stream* out)
{
   Json json = json_begin_record(out, "format");
   json_number(&json, "version", FORMAT_VERSION);
   json_end_record(&json);
}

void records_write_process(Stream* out, Ending ending)
{
   Forks forks = process_count_forks();
   Json json = json_begin_record(out, "process");
   json_number(&json, "run", process.run);
   json_number(&json, "origin", process.origin);
   json_number(&json, "is_launcher", launcher_is_running());
   json_number(&json, "is_first", process_is_first());
   json_number(&json, "is_helper", ending_is_exec(ending) && process_may_be_helper());
   json_number(&json, "execs", process.execs);
   json_number(&json, "workers", forks.workers);
   json_number(&json, "untraced_forks", forks.untraced_forks);
   json_text(&json, "ending", ending_ids[ending.kind]);
   json_number(&json, "number", ending.number);
   json_number(&json, "lacks_stack", limits_stack_is_exhausted());
   json_number(&json, "wants_sites", heap_listener != NULL);
   json_number(&json, "wants_audit", stub_listener != NULL);
   json_end_record(&json);
}

static void write_runtime(Stream* out, const Results* results)
{
   Json json = json_begin_record(out, "runtime");
   json_text(&json, "name", results->runtime->description->name);
   json_text(&json, "title", results->runtime->description->title);
   json_text(&json, "version", results->runtime->version);
   json_text(&json, "mode", results->runtime->mode);
   json_open(&json, "can_measure", '[');
   for (Measure measure = 0; measure < N_MEASURES; measure++)
      if (runtime_can_measure(results->runtime, measure))
         json_text(&json, NULL, measure_ids[measure]);
   json_close(&json, ']');
   json_end_record(&json);
}

static void write_collections(Stream* out, const Results* results)
{
   Json json = json_begin_record(out, "collections");
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
      json_number_if(results->knows_collections[kind], &json, collection_name(kind),
                     results->collections[kind]);
   json_end_record(&json);
}

static void write_role(Stream* out, Role role, const Cost* cost)
{
   Json json = json_begin_record(out, role_is_phase(role) ? "phase" : "part");
   json_text(&json, "name", role_name(role));
   json_open(&json, "cost", '{');
   for (Event event = 0; event < engine_event_count(); event++)
      json_number(&json, event_name(event), cost->of[event]);
   json_close(&json, '}');
   json_end_record(&json);
}

static void write_calls(Stream* out, const Snapshot* costs)
{
   Json json = json_begin_record(out, "calls");
   json_open(&json, "counts", '[');
   for (UInt id = 0; id < costs->n_functions; id++)
      if (costs->functions[id].number)
         json_number(&json, NULL, costs->functions[id].calls);
   json_close(&json, ']');
   json_end_record(&json);
}

static void write_library(Stream* out, const Snapshot* costs)
{
   Json json = json_begin_record(out, "library");
   json_open(&json, "functions", '[');
   for (UInt id = 0; id < costs->n_functions; id++)
      if (costs->functions[id].number && costs->functions[id].function->is_library)
         json_number(&json, NULL, costs->functions[id].number);
   json_close(&json, ']');
   json_end_record(&json);
}

static void write_namesakes(Stream* out, const Snapshot* costs)
{
   Json json = json_begin_record(out, "namesakes");
   json_open(&json, "ordinals", '[');
   for (UInt id = 0; id < costs->n_functions; id++) {
      if (costs->names[id].hidden_ordinal)
         json_pair(&json, NULL, costs->functions[id].number, costs->names[id].hidden_ordinal);
   }
   json_close(&json, ']');
   json_end_record(&json);
}

static void write_definitions(Stream* out, const Snapshot* costs)
{
   Json json = json_begin_record(out, "definitions");
   json_open(&json, "lines", '[');
   for (UInt id = 0; id < costs->n_functions; id++)
      if (costs->functions[id].number)
         json_number(&json, NULL, function_with_id(id)->position.line);
   json_close(&json, ']');
   json_open(&json, "names", '[');
   for (UInt id = 0; id < costs->n_functions; id++) {
      const HChar* definition = function_with_id(id)->definition;
      if (!costs->functions[id].number || !definition ||
          text_equals(definition, costs->names[id].text))
         continue;
      json_open(&json, NULL, '[');
      json_number(&json, NULL, costs->functions[id].number);
      json_text(&json, NULL, definition);
      json_close(&json, ']');
   }
   json_close(&json, ']');
   json_end_record(&json);
}

static void write_reentries(Stream* out, const Snapshot* costs)
{
   Json json = json_begin_record(out, "reentries");
   json_open(&json, "calls", '[');
   for (UInt id = 0; id < costs->n_functions; id++) {
      FOR_EACH (const LineCost, line, costs->functions[id].lines) {
         if (!line->callee || !cost_is_zero(&line->cost))
            continue;
         json_open(&json, NULL, '[');
         json_number(&json, NULL, costs->functions[id].number);
         json_number(&json, NULL, costs->functions[line->callee->id].number);
         json_number(&json, NULL, line->calls);
         json_close(&json, ']');
      }
   }
   json_close(&json, ']');
   json_end_record(&json);
}

static void write_dump(Stream* out, const Dump* dump)
{
   Json json = json_begin_record(out, "dump");
   json_number(&json, "pid", VG_(getpid)());
   json_number(&json, "part", dump->number);
   json_number(&json, "is_last", dump->is_last);
   json_text(&json, "trigger", dump->trigger);
   json_number_if(dump->is_shared, &json, "thread", dump->thread);
   json_number(&json, "holds_process", dump->holds_process);
   json_number(&json, "has_gaps", switches.has_been_off);
   json_end_record(&json);
}

void records_write(Stream* out, const Results* results, const Dump* dump)
{
   write_dump(out, dump);
   if (results->runtime)
      write_runtime(out, results);
   FOR_EACH (const HChar*, symbol, results->missing_gc_functions) {
      Json json = json_begin_record(out, "missing_gc_function");
      json_text(&json, "symbol", *symbol);
      json_end_record(&json);
   }
   if (results->ending.kind == ENDING_UNTRACED_EXEC) {
      Json json = json_begin_record(out, "untraced_exec");
      json_end_record(&json);
   }
   for (Role role = 0; results->knows_collector && role < N_ROLES; role++)
      if (results->knows_role[role])
         write_role(out, role, &results->costs->roles[role]);
   write_calls(out, results->costs);
   write_library(out, results->costs);
   write_namesakes(out, results->costs);
   write_definitions(out, results->costs);
   write_reentries(out, results->costs);
   if (!dump->holds_process)
      return;
   if (results->runtime)
      write_collections(out, results);
   runtime_records_write(out);
   EACH_ANALYSIS(write_records, out, results);
}

static void print_id(const HChar* family, const HChar* id)
{
   HChar* line = text_format("%s %s\n", family, id);
   VG_(write)(1, line, (Int)VG_(strlen)(line));
   VG_(free)(line);
}

void records_print_ids(void)
{
   for (Measure measure = 0; measure < N_MEASURES; measure++)
      print_id("can-measure", measure_ids[measure]);
   for (Role role = 0; role < N_ROLES; role++)
      print_id(role_is_phase(role) ? "phase" : "part", role_name(role));
   for (EndingKind kind = ENDING_NONE + 1; kind < N_ENDINGS; kind++)
      print_id("ending", ending_ids[kind]);
   EACH_ANALYSIS(list_ids, print_id);
}
