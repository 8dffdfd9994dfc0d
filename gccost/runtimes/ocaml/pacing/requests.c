// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/pacing/requests.h"

#include "engine/stacks/stack.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"

static const HChar* const requesters[] = {"caml_minor_collection", "caml_request_minor_gc", NULL};

// Has no reason unless the function explains a request made beneath it.
static Request request_made_by(const Function* function)
{
   static const HChar* const arrays[] = {"caml_make_vect", "caml_array_make",
                                         "caml_uniform_array_make", NULL};
   static const HChar* const customs[] = {"caml_alloc_custom", "caml_alloc_custom_mem",
                                          "caml_alloc_final", "caml_adjust_minor_gc_speed", NULL};
   static const HChar* const tables[] = {"caml_realloc_ref_table", "caml_realloc_ephe_ref_table",
                                         NULL};
   if (ocaml_runtime_function_among(function, arrays))
      return (Request){"large array of a young value", CAUSE_FORCED_MINOR};
   if (ocaml_runtime_function_among(function, customs))
      return (Request){"custom-block pressure", CAUSE_PRESSURE};
   if (ocaml_runtime_function_among(function, tables))
      return (Request){"remembered set full", CAUSE_REMEMBERED_SET};
   return (Request){NULL};
}

static void on_request(const Edge* edge, const Registers* registers)
{
   enum { FRAMES_TO_SEARCH = 6 };
   if (running_domain->request.reason)
      return;
   Request request = {NULL};
   for (const Frame* frame = stack.top;
        !request.reason && frame > stack.segment->frames && stack.top - frame < FRAMES_TO_SEARCH;
        frame--)
      request = request_made_by(frame->edge->callee);
   if (!request.reason)
      request = (Request){"asked for by C code", CAUSE_FORCED_MINOR};
   request.culprit = ocaml_culprit_now();
   running_domain->request = request;
}

Request ocaml_take_request(Domain* domain)
{
   Request request = domain->request;
   domain->request = (Request){NULL};
   UWord room = (domain->young_ptr - domain->minor_heap.start) / sizeof(UWord);
   if (request.reason)
      return request;
   // Otherwise it is the major collector that needs an empty minor heap.
   return (Request){room <= MAX_YOUNG_WORDS + 1 ? "minor heap full" : REASON_MAJOR_CYCLE};
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {on_request, NULL};
   if (edge->is_entry && !role_is_phase(edge->outer_role) &&
       ocaml_runtime_function_among(edge->callee, requesters))
      edge_add_hook(edge, &hook);
}

void ocaml_requests_init(void)
{
   edges_observe(on_edge);
}
