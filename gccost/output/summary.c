// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/summary.h"

#include "engine/engine.h"
#include "output/analysis.h"
#include "output/process.h"
#include "runtimes/described/notes.h"
#include "runtimes/domains.h"

#include "pub_tool_libcfile.h"

#define say VG_(umsg)

enum { MAX_PHASE_ROWS = 3 };

void summary_format_share(HChar share[16], ULong part, ULong whole)
{
   UInt tenths = (UInt)((double)part * 1000 / (double)VG_MAX(whole, 1) + 0.5);
   if (tenths == 0 && part > 0)
      VG_(sprintf)(share, "<0.1%%");
   else if (tenths == 1000 && part < whole)
      VG_(sprintf)(share, ">99.9%%");
   else
      VG_(sprintf)(share, "%u.%u%%", tenths / 10, tenths % 10);
}

static void print_row(const HChar* indent, const HChar* label, const Cost* cost, const Cost* total)
{
   HChar name[32], share[16];
   VG_(sprintf)(name, "%s%s", indent, label);
   summary_format_share(share, cost->of[EVENT_IR], total->of[EVENT_IR]);
   say("%-12s %7s %'17llu", name, share, cost->of[EVENT_IR]);
   if (engine_simulates_caches())
      say(" %'14llu %'13llu", cost_l1_misses(cost), cost_ll_misses(cost));
   say("\n");
}

static void print_phases(const Snapshot* costs)
{
   Cost rest = snapshot_side(costs, True);
   Bool is_shown[N_ROLES] = {False};
   for (UInt row = 0; row < MAX_PHASE_ROWS && rest.of[EVENT_IR] > 0; row++) {
      Role largest = N_ROLES;
      for (Role phase = FIRST_PHASE; phase < N_ROLES; phase++)
         if (!is_shown[phase] && (largest == N_ROLES || costs->roles[phase].of[EVENT_IR] >
                                                           costs->roles[largest].of[EVENT_IR]))
            largest = phase;
      is_shown[largest] = True;
      print_row("  ", role_name(largest), &costs->roles[largest], &costs->total);
      cost_subtract(&rest, &costs->roles[largest]);
   }
   if (rest.of[EVENT_IR] > 0)
      print_row("  ", "the rest", &rest, &costs->total);
}

static void print_costs(const Results* results)
{
   const Snapshot* costs = results->costs;
   say("%-12s %7s %17s", "", "share", "instructions");
   if (engine_simulates_caches())
      say(" %14s %13s", "L1 misses", "LL misses");
   say("\n");
   if (!results->knows_collector) {
      print_row("", "Total", &costs->total, &costs->total);
      return;
   }
   Cost collector = snapshot_side(costs, True), mutator = snapshot_side(costs, False);
   print_row("", "GC", &collector, &costs->total);
   print_phases(costs);
   print_row("", "Mutator", &mutator, &costs->total);
}

static void print_runtime(const Results* results)
{
   const Runtime* runtime = results->runtime;
   if (runtime) {
      say("Runtime: %s%s%s%s%s", runtime->description->title, runtime->version ? " " : "",
          runtime->version ? runtime->version : "", runtime->mode ? ", " : "",
          runtime->mode ? runtime->mode : "");
      if (domains_started > 1)
         say(", %'llu domains", domains_started);
      say("\n");
      if (!results->knows_collector)
         say("The GC's cost is unknown.\n");
   } else if (results->knows_collector) {
      say("Collector: the functions named by --gc-fn\n");
   } else {
      say("No garbage collector was recognised, so its cost is unknown.\n");
      say("If the program has one, name its functions with --gc-fn=SYMBOL[:PHASE].\n");
   }
   FOR_EACH (const HChar*, symbol, results->missing_gc_functions) {
      HChar* printable = text_make_printable(text_format("%s", *symbol));
      say("--gc-fn: the program has no function named %s\n", printable);
      VG_(free)(printable);
   }
}

static void print_collections(const Results* results)
{
   const HChar* separator = "Collections: ";
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++) {
      if (results->knows_collections[kind]) {
         Bool is_singular = kind == COLLECTION_COMPACTION && results->collections[kind] == 1;
         say("%s%'llu %s", separator, results->collections[kind],
             is_singular ? "compaction" : collection_name(kind));
         separator = ", ";
      }
   }
   if (*separator == ',')
      say("\n");
}

static void print_note(const HChar* sentence, void* context)
{
   say("%s\n", sentence);
}

// Short where the profile is in the starting folder, and quoted where a shell needs it.
static void print_shell_path(const HChar* path)
{
   const HChar* folder = VG_(get_startup_wd)();
   SizeT length = folder ? VG_(strlen)(folder) : 0;
   if (folder && text_starts_with(path, folder) && path[length] == '/' && path[length + 1] != '-' &&
       path[length + 1] != '/')
      path += length + 1;
   HChar* printable = text_make_printable(text_format("%s", path));
   const HChar* safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
   const HChar* quote = printable[VG_(strspn)(printable, safe)] ? "'" : "";
   say("%s", quote);
   for (const HChar* c = printable; *c; c++)
      say(*c == '\'' ? "'\\'%c" : "%c", *c);
   say("%s", quote);
   VG_(free)(printable);
}

void summary_print(const Results* results, Bool is_of_dumps, const HChar* path, UInt n_files)
{
   if (results->ending.kind != ENDING_NONE)
      ending_print(results->ending);
   print_runtime(results);
   print_costs(results);
   print_collections(results);
   EACH_ANALYSIS(print_summary, results, is_of_dumps);
   notes_visit(print_note, NULL);
   if (path) {
      if (n_files > 1)
         say("This is the sum of %'u files.\n", n_files);
      ULong workers = process_is_first() ? process_count_forks().workers : 0;
      if (workers > 0)
         say("This leaves out %'llu forked process%s.\n", workers, workers == 1 ? "" : "es");
      say("Open with kcachegrind, or: gccost annotate %s",
          n_files > 1 || workers > 0 ? "--whole-run " : "");
      print_shell_path(path);
      say("\n");
   }
}
