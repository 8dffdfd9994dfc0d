// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/requests.h"

#include "engine/stack.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"
#include "runtimes/ocaml/value.h"

static const HChar* const requesters[] = {"caml_minor_collection", "caml_request_minor_gc", NULL};

// NULL unless the function explains a request made beneath it.
static const HChar* reason_given_by(const Function* function)
{
   static const HChar* const arrays[] = {"caml_make_vect", "caml_array_make",
                                         "caml_uniform_array_make", NULL};
   static const HChar* const customs[] = {"caml_alloc_custom", "caml_alloc_custom_mem",
                                          "caml_alloc_final", "caml_adjust_minor_gc_speed", NULL};
   static const HChar* const tables[] = {"caml_realloc_ref_table", "caml_realloc_ephe_ref_table",
                                         NULL};
   return ocaml_runtime_function_among(function, arrays)    ? "large array of a young value"
          : ocaml_runtime_function_among(function, customs) ? "custom-block pressure"
          : ocaml_runtime_function_among(function, tables)  ? "remembered set full"
                                                            : NULL;
}

static void on_request(const Edge* edge, const Registers* registers)
{
   enum { FRAMES_TO_SEARCH = 6 };
   if (running_domain->request.reason)
      return;
   const HChar* reason = NULL;
   for (const Frame* frame = stack.top;
        !reason && frame > stack.segment->frames && stack.top - frame < FRAMES_TO_SEARCH; frame--)
      reason = reason_given_by(frame->edge->callee);
   running_domain->request =
      (Request){reason ? reason : "asked for by C code", ocaml_culprit_now()};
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
