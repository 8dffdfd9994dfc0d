// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/pacing/requests.h"

#include "engine/stacks/backtrace.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"

static const HChar* const requesters[] = {"caml_minor_collection", "caml_request_minor_gc", NULL};

// Has no reason unless the function explains a request made beneath it.
static Request request_made_by(const Function* function)
{
   static const HChar* const arrays[] = {"caml_make_vect", "caml_array_make",
                                         "caml_uniform_array_make", NULL};

   static const HChar* const tables[] = {"caml_realloc_ref_table", "caml_realloc_ephe_ref_table",
                                         NULL};
   if (ocaml_runtime_function_among(function, arrays))
      return (Request){REASON_LARGE_ARRAY, CAUSE_FORCED_MINOR};
   if (ocaml_api_has(function, API_MAKES_CUSTOM) ||
       ocaml_runtime_function_is(function, "caml_adjust_minor_gc_speed"))
      return (Request){REASON_CUSTOM_PRESSURE, CAUSE_PRESSURE};
   if (ocaml_runtime_function_among(function, tables))
      return (Request){REASON_REMEMBERED_SET, CAUSE_REMEMBERED_SET};
   return (Request){REASON_UNKNOWN};
}

static void on_request(const Edge* edge, const Registers* registers, const void* data)
{
   enum { FRAMES_TO_SEARCH = 6 };
   if (running_domain->request.reason)
      return;
   Request request = {REASON_UNKNOWN};
   FOR_EACH_FRAME (frame, segment_running()) {
      if (request.reason || frame_innermost().depth - frame.depth == FRAMES_TO_SEARCH)
         break;
      request = request_made_by(frame.edge->callee);
   }
   if (!request.reason)
      request = (Request){REASON_C_REQUEST, CAUSE_FORCED_MINOR};
   request.culprit = ocaml_culprit_now();
   running_domain->request = request;
}

Request ocaml_take_request(Domain* domain)
{
   Request request = domain->request;
   domain->request = (Request){REASON_UNKNOWN};
   UWord room = (domain->young_ptr - domain->minor_heap.start) / sizeof(UWord);
   if (request.reason)
      return request;
   if (domain->is_ending)
      return (Request){REASON_DOMAIN_END};
   // Otherwise it is the major collector that needs an empty minor heap.
   return (Request){room <= MAX_YOUNG_WORDS + 1 ? REASON_MINOR_HEAP_FULL : REASON_MAJOR_CYCLE};
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"minor request", HOOK_HEAP, on_request, NULL};
   if (edge->is_entry && !role_is_phase(edge->outer_role) &&
       ocaml_runtime_function_among(edge->callee, requesters))
      edge_add_hook(edge, &hook, NULL);
}

void ocaml_requests_init(void)
{
   edges_observe(STAGE_READ, on_edge);
}
