// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/path_table.h"

#include "causes/callers.h"

#include "pub_tool_hashtable.h"

enum { MOST_UNMERGED_PATHS = 4096 };

// A node of the tree of calls. Numbers start from 1, and 0 is the root.
typedef struct {
   VgHashNode node; // its key is the caller's number, and then the site's id
   UInt number;
} Call;

static XArray* paths;   // PathTotals, with those of a site together
static XArray* ends;    // UInt: for each path, the number of its last call
static XArray* calls;   // UWord: each one's key, in order
static XArray* frames;  // const Site*: those that have no record of their own
static XArray* is_told; // Bool, by site id: whether it has a record, or is in `frames`
static VgHashTable* call_numbers;

// Its mean share of the figures that a reader can choose among.
static double importance(const PathTotals* path, const PathTotals* all)
{
   double sum = 0;
   for (Figure figure = 0; figure < N_FIGURES; figure++) {
      ULong whole = all->of[figure] + (figure == FIGURE_MAJOR ? all->of[FIGURE_ALLOCATED] : 0);
      sum += (double)path->of[figure] / (double)VG_MAX(whole, 1);
   }
   return sum / N_FIGURES;
}

static void add_figures(PathTotals* sum, const PathTotals* term)
{
   for (Figure figure = 0; figure < N_FIGURES; figure++)
      sum->of[figure] += term->of[figure];
}

static Site* site_of(const PathTotals* path)
{
   return spot_site(path->path->culprit.spot);
}

static void merge_small_paths(void)
{
   PathTotals all = {NULL}, *kept = array_begin(paths), *group = NULL;
   FOR_EACH (const PathTotals, path, paths)
      add_figures(&all, path);
   UInt seed = 1;
   const double least = 1.0 / MOST_UNMERGED_PATHS;
   FOR_EACH (const PathTotals, path, paths) {
      double own = importance(path, &all);
      if (own < least && group && site_of(group) == site_of(path) &&
          importance(group, &all) < least) {
         add_figures(group, path);
         if ((VG_(random)(&seed) >> 8) * importance(group, &all) < own * (1 << 24))
            group->path = path->path;
      } else {
         group = own < least ? kept : group;
         *kept++ = *path;
      }
   }
   VG_(dropTailXA)(paths, VG_(sizeXA)(paths) - (kept - (PathTotals*)array_begin(paths)));
}

static UInt call_from(UInt caller, const Site* site)
{
   UWord key = (UWord)caller << 32 | site->id;
   Call* call = VG_(HT_lookup)(call_numbers, key);
   if (call)
      return call->number;
   call = NEW(Call);
   *call = (Call){{NULL, key}, 1 + (UInt)VG_(addToXA)(calls, &key)};
   VG_(HT_add_node)(call_numbers, call);
   Bool* told = ARRAY_SLOT(Bool, is_told, site->id);
   if (!*told)
      VG_(addToXA)(frames, &site);
   *told = site->function->is_always_listed = True;
   return call->number;
}

static void push_with_inlined_calls(XArray* stack_of_sites, Spot* spot)
{
   heap_control->site_of(spot);
   for (; spot; spot = spot_data(spot)->inlined_call)
      VG_(addToXA)(stack_of_sites, &spot_data(spot)->site);
}

// Library code is left out, and so is a function's frame just outside another of its own.
static UInt last_call_of(Culprit culprit, XArray* sites)
{
   array_clear(sites);
   push_with_inlined_calls(sites, culprit.spot);
   const Function* callee = culprit.spot->function;
   for (const Context* context = culprit.context; context; context = context->caller) {
      Spot* spot = context->edge->spot;
      if (spot->function->is_library || spot->function == callee)
         continue;
      push_with_inlined_calls(sites, spot);
      callee = spot->function;
   }
   UInt call = 0;
   for (Word i = VG_(sizeXA)(sites); i-- > 0;)
      call = call_from(call, *(Site**)VG_(indexXA)(sites, i));
   return call;
}

static void number_calls_of(const HeapPoint* point, XArray* scratch)
{
   FOR_EACH (const LivePath, live, point->paths)
      if (path_has_siblings(live->path))
         live->path->call = last_call_of(live->path->culprit, scratch);
}

static void start_again(XArray** array, SizeT element_size)
{
   if (*array)
      VG_(deleteXA)(*array);
   *array = VG_(newXA)(VG_(malloc), "gccost.paths", VG_(free), (Word)element_size);
}

void path_table_gather(const XArray* sites)
{
   start_again(&paths, sizeof(PathTotals));
   start_again(&ends, sizeof(UInt));
   start_again(&calls, sizeof(UWord));
   start_again(&frames, sizeof(Site*));
   start_again(&is_told, sizeof(Bool));
   FOR_EACH (const SiteTotals, totals, sites) {
      callers_divide(totals, paths);
      *ARRAY_SLOT(Bool, is_told, totals->site->id) = True;
   }
   if (VG_(sizeXA)(paths) > MOST_UNMERGED_PATHS)
      merge_small_paths();
   call_numbers = VG_(HT_construct)("gccost.paths");
   XArray* scratch = NEW_ARRAY(Site*);
   FOR_EACH (const PathTotals, path, paths) {
      UInt end = last_call_of(path->path->culprit, scratch);
      VG_(addToXA)(ends, &end);
   }
   FOR_EACH (const HeapPoint, point, census_history())
      number_calls_of(point, scratch);
   if (census_flush_point())
      number_calls_of(census_flush_point(), scratch);
   VG_(deleteXA)(scratch);
   VG_(HT_destruct)(call_numbers, VG_(free));
}

void json_site(Json* json, const Results* results, const Site* site)
{
   json_number(json, "id", site->id);
   if (site->id == 0 || site->name)
      json_text(json, "name", results_site_name(results, site));
   else
      json_number(json, "function", results_function_number(results, site->function));
   json_position(json, site->position);
}

void path_table_write(Stream* out, const Results* results)
{
   Json json = json_begin_record(out, "paths");
   json_open(&json, "frames", '[');
   FOR_EACH (const Site*, site, frames) {
      json_open(&json, NULL, '{');
      json_site(&json, results, *site);
      json_close(&json, '}');
   }
   json_close(&json, ']');
   json_open(&json, "calls", '[');
   FOR_EACH (const UWord, key, calls) {
      json_number(&json, NULL, *key >> 32);
      json_number(&json, NULL, (UInt)*key);
   }
   json_close(&json, ']');
   json_open(&json, "paths", '[');
   const UInt* end = array_begin(ends);
   FOR_EACH (const PathTotals, path, paths) {
      json_open(&json, NULL, '[');
      json_number(&json, NULL, *end++);
      for (Figure figure = 0; figure < N_FIGURES; figure++)
         json_number(&json, NULL, path->of[figure]);
      json_close(&json, ']');
   }
   json_close(&json, ']');
   json_end_record(&json);
}
