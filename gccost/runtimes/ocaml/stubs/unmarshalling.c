// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/unmarshalling.h"

#include "base/guest.h"
#include "engine/costs/counters.h"
#include "engine/stacks/backtrace.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"
#include "runtimes/ocaml/stubs/calls.h"

enum { DESERIALIZE = 5 }; // a field of struct custom_operations

// The registered tables that have this function.
typedef struct {
   Addr deserialize;
   Addr operations; // one of them, with a finaliser if any has one
} Kind;

static XArray* kinds; // Kind

static Kind* kind_filled_by(Addr function)
{
   FOR_EACH (Kind, kind, kinds)
      if (kind->deserialize == function)
         return kind;
   return NULL;
}

static void on_registration(const Edge* edge, const Registers* registers, const void* data)
{
   Addr operations = guest_argument(registers, 0);
   Kind kind = {guest_pointer_at(operations + DESERIALIZE * sizeof(Addr)), operations};
   Kind* known = kind_filled_by(kind.deserialize);
   if (!known)
      VG_(addToXA)(kinds, &kind);
   else if (!operations_finaliser(known->operations))
      *known = kind;
}

static void before_filling(const Edge* edge, const Registers* registers, const void* data)
{
   Spot* caller = frame_at(segment_running(), frame_innermost().depth - 1).user_spot;
   stub_listener->library_call(edge->callee, ocaml_site_of(caller));
   ocaml_call_begin(edge->callee, registers);
}

// It is given the block's data, and returns their size. Nothing is collected meanwhile.
static void after_filling(const Edge* edge, const Registers* registers, const void* data)
{
   const OpenCall* call = &running_call()->open;
   Addr start = call->arguments[0];
   SizeT size = registers ? guest_result(registers) : 0;
   if (size > 0 && guest_is_readable(start, size)) {
      Release release = operations_finaliser(kind_filled_by(edge->target)->operations)
                           ? FREED_BY_FINALISER
                           : FREED_BY_HAND;
      stub_listener->carrier(&(Carrier){
         call->id, stub_listener->place(edge, NULL), {start, start + size}, .release = release});
      stub_listener->carriers_end(call->id, counters_clock() - call->began);
   }
   stub_call_end();
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook registration = {"custom operations", HOOK_STUB, on_registration, NULL};
   static const Hook filling = {"unmarshalled carrier", HOOK_STUB, before_filling, after_filling};
   if (!edge->is_entry)
      return;
   if (ocaml_runtime_function_is(edge->callee, "caml_register_custom_operations")) {
      edge_add_hook(edge, &registration, NULL);
   } else if (kind_filled_by(edge->target) && ocaml_is_in_runtime(edge->spot->function) &&
              !ocaml_is_in_runtime(edge->callee)) {
      stub_listener->stub_edge(edge, NULL);
      edge_add_hook(edge, &filling, NULL);
   }
}

void ocaml_unmarshalling_init(void)
{
   kinds = NEW_ARRAY(Kind);
   edges_observe(STAGE_READ, on_edge);
}
