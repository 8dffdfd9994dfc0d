// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stub_sites.h"

#include "heap/sites.h"
#include "runtimes/ocaml/origin.h"

// A function may be both a stub and another stub's helper. Its own calls serve both uses, so none
// of them can be a site. When OCaml calls it, the site is then its first line.
typedef struct {
   XArray* calls_as_stub; // Edge*; NULL unless OCaml has called it
   Bool is_helper;
} Uses;

static XArray* uses_by_function; // Uses

static Uses* uses_of(const Function* function)
{
   return ARRAY_SLOT(Uses, uses_by_function, function->id);
}

static Spot* as_stubs_site(Spot* spot, const Context* context)
{
   if (!spot_site(spot)) {
      // A helper that was inlined from a header has that header's lines.
      Position start = spot->function->position;
      site_assign(spot, NULL, spot->position.file == start.file ? spot->position : start, context);
   }
   spot_site(spot)->stub = spot->function;
   return spot;
}

static void charge_to_first_line(Edge* call)
{
   call->user_spot = as_stubs_site(code_whole_spot(call->callee), NULL);
}

static void note_stub(Edge* call)
{
   Uses* uses = uses_of(call->callee);
   if (!uses->calls_as_stub)
      uses->calls_as_stub = NEW_ARRAY(Edge*);
   VG_(addToXA)(uses->calls_as_stub, &call);
   if (uses->is_helper)
      charge_to_first_line(call);
}

static void note_helper(const Function* function)
{
   Uses* uses = uses_of(function);
   Bool was_only_stub = !uses->is_helper && uses->calls_as_stub;
   uses->is_helper = True;
   if (!was_only_stub)
      return;
   FOR_EACH (Edge*, call, uses->calls_as_stub)
      charge_to_first_line(*call);
   for (const Spot* spot = function->spots; spot; spot = spot->next_in_function)
      for (Edge* edge = spot->edges; edge; edge = edge->next_in_spot)
         if (edge->outer_role == ROLE_FOREIGN)
            edge->user_spot = NULL;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   if (ocaml_is_stub_call(edge) && !edge->callee->is_library)
      note_stub(edge);
   if (edge->outer_role != ROLE_FOREIGN)
      return;
   if (edge->is_entry && edge->callee != edge->spot->function)
      note_helper(edge->callee);
   const Uses* caller = uses_of(edge->spot->function);
   edge->user_spot = caller->calls_as_stub && !caller->is_helper
                        ? as_stubs_site(edge->spot, site_context_now())
                        : NULL;
}

void ocaml_stub_sites_init(void)
{
   uses_by_function = NEW_ARRAY(Uses);
   edges_observe(STAGE_REFINE, on_edge);
}
