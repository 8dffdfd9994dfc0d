// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/roots.h"

#include "engine/stack.h"
#include "runtimes/heap_events.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_poolalloc.h"

// Generous bounds, in instructions. A new generational root is moved between two skip lists.
enum { PER_ROOT = 200, PER_NEW_ROOT = 1500, PER_FRAME = 400 };
enum { SHALLOW_FRAMES = 200, STACK_SAMPLES = 16 };

typedef struct {
   Culprit culprit;
   ULong plain, generational, new_generational;
} Registrar;

typedef struct {
   VgHashNode node; // by the root's address
   UInt registrar;
   Bool is_plain;
} Root;

static XArray* registrars;        // Registrar
static XArray* registrar_indexes; // UInt, by source id: an index plus 1
static VgHashTable* roots;
static PoolAlloc* root_pool;

static void on_removal(const Edge* edge, const Registers* registers)
{
   Root* root = VG_(HT_remove)(roots, guest_argument(registers, 0));
   if (!root)
      return;
   Registrar* registrar = VG_(indexXA)(registrars, root->registrar);
   (*(root->is_plain ? &registrar->plain : &registrar->generational))--;
   registrar->new_generational = VG_MIN(registrar->new_generational, registrar->generational);
   VG_(freeEltPA)(root_pool, root);
}

static void on_registration(const Edge* edge, const Registers* registers)
{
   on_removal(edge, registers);
   UInt* index = ARRAY_SLOT(UInt, registrar_indexes, ocaml_source_of(stack_user_site())->id);
   if (!*index)
      *index = 1 + (UInt)VG_(addToXA)(registrars, &(Registrar){ocaml_culprit_now()});
   Root* root = VG_(allocEltPA)(root_pool);
   *root = (Root){{NULL, guest_argument(registers, 0)},
                  *index - 1,
                  ocaml_runtime_function_is(edge->callee, "caml_register_global_root")};
   VG_(HT_add_node)(roots, root);
   Registrar* registrar = VG_(indexXA)(registrars, root->registrar);
   registrar->plain += root->is_plain;
   registrar->generational += !root->is_plain;
   registrar->new_generational += !root->is_plain;
}

static double bound_for(const Registrar* registrar, Bool is_minor)
{
   ULong generational =
      is_minor ? registrar->new_generational * PER_NEW_ROOT : registrar->generational * PER_ROOT;
   return (double)(registrar->plain * PER_ROOT + generational);
}

Work ocaml_charge_global_roots(Work* scan, Bool is_minor)
{
   double bound = 0;
   FOR_EACH (const Registrar, registrar, registrars)
      bound += bound_for(registrar, is_minor);
   Work taken = work_take(scan, bound, (double)scan->of[WORK_IR]), left = taken;
   FOR_EACH (Registrar, registrar, registrars) {
      double own = bound_for(registrar, is_minor);
      if (own > 0)
         heap_listener->direct(registrar->culprit, work_take(&left, own, bound));
      bound -= own;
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
   Word depth = stack.top - stack.segment->frames;
   if (depth <= SHALLOW_FRAMES)
      return (Work){0};
   Work taken = work_take(scan, (double)(depth * PER_FRAME), (double)scan->of[WORK_IR]);
   Work left = taken;
   const Context* whole = context_current();
   for (Word i = 0; i < STACK_SAMPLES; i++) {
      Site* site = stack.segment->frames[(2 * i + 1) * depth / (2 * STACK_SAMPLES)].user_site;
      Culprit culprit = {site, context_ending_in(whole, site->function)};
      ocaml_resolve_site(site, culprit.context);
      heap_listener->direct(culprit, work_take(&left, 1, (double)(STACK_SAMPLES - i)));
   }
   return taken;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook registration = {on_registration, NULL}, removal = {on_removal, NULL};
   static const HChar* const registering[] = {"caml_register_global_root",
                                              "caml_register_generational_global_root", NULL};
   static const HChar* const removing[] = {"caml_remove_global_root",
                                           "caml_remove_generational_global_root", NULL};
   // Changing a generational root's value may register or remove it internally.
   if (!edge->is_entry ||
       ocaml_runtime_function_is(edge->site->function, "caml_modify_generational_global_root"))
      return;
   if (ocaml_runtime_function_among(edge->callee, registering))
      edge_add_hook(edge, &registration);
   else if (ocaml_runtime_function_among(edge->callee, removing))
      edge_add_hook(edge, &removal);
}

void ocaml_roots_init(void)
{
   registrars = NEW_ARRAY(Registrar);
   registrar_indexes = NEW_ARRAY(UInt);
   roots = VG_(HT_construct)("gccost.roots");
   root_pool = VG_(newPA)(sizeof(Root), 1024, VG_(malloc), "gccost.roots", VG_(free));
   edges_observe(on_edge);
}
