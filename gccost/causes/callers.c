// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/callers.h"

// Where a site has no sample of the kind that is wanted, all of its samples decide. A word that
// dies young then counts for this much of one that reaches the major heap, as it does in cost.
#define YOUNG_WEIGHT 0.002

// The kinds of sample that can divide a figure: each Weight, and these.
enum { BY_DIED_YOUNG = N_WEIGHTS, BY_ANY, N_KINDS };

// What is left of a figure, and the weight of the paths that are still to take their parts.
typedef struct {
   UInt kind;
   ULong rest;
   double weight;
} Division;

static double weight_of(const Path* path, UInt kind)
{
   const double* weights = path->weights;
   if (kind == BY_DIED_YOUNG)
      return weights[WEIGHT_YOUNG] > weights[WEIGHT_PROMOTED] * (1 + 1e-9)
                ? weights[WEIGHT_YOUNG] - weights[WEIGHT_PROMOTED]
                : 0;
   if (kind != BY_ANY)
      return weights[kind];
   double any = weights[WEIGHT_YOUNG] * YOUNG_WEIGHT + weights[WEIGHT_PROMOTED] +
                weights[WEIGHT_MAJOR] + weights[WEIGHT_PRESSURE] + weights[WEIGHT_LIVE_AT_FLUSH];
   // A site with no sample at all still has a path.
   return VG_MAX(any, 1e-100);
}

static Division divide(ULong figure, UInt kind, const double totals[N_KINDS])
{
   kind = totals[kind] > 0 ? kind : BY_ANY;
   return (Division){kind, figure, totals[kind]};
}

// Rounding may leave the last path with a little more than its weight.
static ULong take(Division* division, const Path* path, const Path* const last[N_KINDS])
{
   double weight = weight_of(path, division->kind);
   ULong part = path == last[division->kind] || (weight > 0 && weight >= division->weight)
                   ? division->rest
                : weight > 0 ? (ULong)((double)division->rest * (weight / division->weight))
                             : 0;
   part = VG_MIN(part, division->rest);
   division->rest -= part;
   division->weight -= weight;
   return part;
}

static void publish(Path* path, Work due)
{
   Cost change = {0};
   cost_set_caused(&change, work_minus(due, path->published));
   if (!cost_is_zero(&change))
      context_charge(path->culprit.context, path->culprit.spot, &change);
   path->published = due;
}

void callers_divide(const SiteTotals* site, XArray* paths)
{
   if (!paths_of_site(site->site->id))
      path_of(site->site->first);
   double totals[N_KINDS] = {0};
   const Path* last[N_KINDS] = {NULL};
   Work shared = site->caused;
   for (const Path* path = paths_of_site(site->site->id); path; path = path->next_in_site) {
      shared = work_minus(shared, path->direct);
      for (UInt kind = 0; kind < N_KINDS; kind++) {
         totals[kind] += weight_of(path, kind);
         last[kind] = weight_of(path, kind) > 0 ? path : last[kind];
      }
   }

   static const struct {
      Cause cause;
      Weight weight;
   } sampled[] = {{CAUSE_PROMOTION, WEIGHT_PROMOTION_COST},
                  {CAUSE_MAJOR_ALLOCATION, WEIGHT_MAJOR_COST},
                  {CAUSE_PRESSURE, WEIGHT_PRESSURE_COST}};
   Division costs[COUNT_OF(sampled) + 1];
   ULong other = shared.of[WORK_IR];
   for (UInt i = 0; i < COUNT_OF(sampled); i++) {
      ULong cost = VG_MIN(site->by_cause[sampled[i].cause], other);
      costs[i] = divide(cost, sampled[i].weight, totals);
      other -= cost;
   }
   costs[COUNT_OF(sampled)] = divide(other, WEIGHT_YOUNG, totals);

   // So that no path promotes more than it allocates. After a dump, a whole site may.
   ULong promoted_here = VG_MIN(site->promoted_words, site->allocated_words);
   Division unpromoted = divide(site->allocated_words - promoted_here, BY_DIED_YOUNG, totals);
   Weight at_peak = census_peaks_at_flush() ? WEIGHT_LIVE_AT_FLUSH : WEIGHT_LIVE_AT_PEAK;
   Division words[N_FIGURES] = {
      [FIGURE_ALLOCATED] = divide(promoted_here, WEIGHT_PROMOTED, totals),
      [FIGURE_PROMOTED] = divide(site->promoted_words, WEIGHT_PROMOTED, totals),
      [FIGURE_MAJOR] = divide(site->major_words, WEIGHT_MAJOR, totals),
      [FIGURE_LIVE_AT_PEAK] = divide(site->life.at_heap_peak, at_peak, totals),
      [FIGURE_LIVE_AT_EXIT] = divide(site->life.at_flush.live, WEIGHT_LIVE_AT_FLUSH, totals)};

   for (Path* path = paths_of_site(site->site->id); path; path = path->next_in_site) {
      ULong instructions = 0, any = 0;
      for (UInt i = 0; i < COUNT_OF(costs); i++)
         instructions += take(&costs[i], path, last);
      // Misses go with the instructions.
      Work due = {0};
      if (instructions > 0 || !path->next_in_site)
         due = work_take(&shared, (double)instructions, (double)shared.of[WORK_IR]);
      shared.of[WORK_IR] += due.of[WORK_IR] - instructions;
      due.of[WORK_IR] = instructions;
      work_add(&due, path->direct);
      publish(path, due);

      PathTotals own = {path, {due.of[WORK_IR], take(&unpromoted, path, last)}};
      for (Figure figure = FIGURE_ALLOCATED; figure < N_FIGURES; figure++)
         any |= own.of[figure] += take(&words[figure], path, last);
      if (any | own.of[FIGURE_CAUSED])
         VG_(addToXA)(paths, &own);
   }
}
