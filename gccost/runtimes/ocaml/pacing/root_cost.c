// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/pacing/root_cost.h"

#include "base/pair_table.h"
#include "engine/stacks/backtrace.h"
#include "heap/roots.h"
#include "runtimes/heap_events.h"
#include "runtimes/ocaml/sites.h"

// The most instructions that scanning one root or frame can account for. A new generational root
// costs more, since the next minor collection moves it from the young skip list to the old.
enum { PER_ROOT = 200, PER_NEW_ROOT = 1500, PER_FRAME = 400 };
enum { SHALLOW_FRAMES = 200, STACK_SAMPLES = 16 };

// A line that has registered roots, on one path of calls, and how many of them are left.
typedef struct {
   Culprit culprit;
   ULong plain, generational, new_generational;
} Registrar;

static XArray* registrars; // Registrar
static PairTable numbers;  // an index there plus 1, by spot and context

// Every collection visits every registrar, so beyond some number a line's paths are not told apart.
static UInt registrar_now(void)
{
   enum { MOST_PATHS = 256 };
   Culprit culprit = ocaml_culprit_now();
   UWord number = pair_table_find(&numbers, culprit.spot, culprit.context);
   if (!number && VG_(sizeXA)(registrars) >= MOST_PATHS) {
      culprit.context = NULL;
      number = pair_table_find(&numbers, culprit.spot, NULL);
   }
   if (!number) {
      number = 1 + VG_(addToXA)(registrars, &(Registrar){culprit});
      pair_table_add(&numbers, (Pair){culprit.spot, culprit.context, number});
   }
   return (UInt)number - 1;
}

static void on_removal(Root* root)
{
   Registrar* registrar = VG_(indexXA)(registrars, root->registrar);
   (*(root->is_plain ? &registrar->plain : &registrar->generational))--;
   registrar->new_generational = VG_MIN(registrar->new_generational, registrar->generational);
}

static void on_registration(Root* root)
{
   root->registrar = registrar_now();
   Registrar* registrar = VG_(indexXA)(registrars, root->registrar);
   registrar->plain += root->is_plain;
   registrar->generational += !root->is_plain;
   registrar->new_generational += !root->is_plain;
}

static double plain_bound(const Registrar* registrar)
{
   return (double)(registrar->plain * PER_ROOT);
}

static double generational_bound(const Registrar* registrar, Bool is_minor)
{
   return (double)(is_minor ? registrar->new_generational * PER_NEW_ROOT
                            : registrar->generational * PER_ROOT);
}

static void charge(const Registrar* registrar, Cause cause, double own, Work* left, double* bound)
{
   if (own > 0)
      heap_listener->direct(registrar->culprit, cause, work_take(left, own, *bound));
   *bound -= own;
}

Work ocaml_charge_global_roots(Work* scan, Bool is_minor)
{
   double bound = 0;
   FOR_EACH (const Registrar, registrar, registrars)
      bound += plain_bound(registrar) + generational_bound(registrar, is_minor);
   Work taken = work_take(scan, bound, (double)scan->of[WORK_IR]), left = taken;
   FOR_EACH (Registrar, registrar, registrars) {
      charge(registrar, CAUSE_PLAIN_ROOTS, plain_bound(registrar), &left, &bound);
      charge(registrar, CAUSE_GENERATIONAL_ROOTS, generational_bound(registrar, is_minor), &left,
             &bound);
      if (is_minor)
         registrar->new_generational = 0;
   }
   heap_listener->overhead(left);
   return taken;
}

static const Context* context_ending_in(const Context* context, const Function* function)
{
   while (context && context->edge->callee != function)
      context = context->caller;
   return context;
}

Work ocaml_charge_stack(Work* scan)
{
   Word depth = segment_depth(segment_running());
   if (depth <= SHALLOW_FRAMES)
      return (Work){0};
   Work taken = work_take(scan, (double)(depth * PER_FRAME), (double)scan->of[WORK_IR]);
   Work left = taken;
   const Context* whole = context_current();
   for (Word i = 0; i < STACK_SAMPLES; i++) {
      Spot* spot =
         frame_at(segment_running(), (UInt)((2 * i + 1) * depth / (2 * STACK_SAMPLES))).user_spot;
      Culprit culprit = {spot, context_ending_in(whole, spot->function)};
      ocaml_resolve_spot(spot, culprit.context);
      heap_listener->direct(culprit, CAUSE_STACK, work_take(&left, 1, (double)(STACK_SAMPLES - i)));
   }
   return taken;
}

void ocaml_root_cost_init(void)
{
   registrars = NEW_ARRAY(Registrar);
   roots_observe_added(on_registration);
   roots_observe_removed(on_removal);
}
