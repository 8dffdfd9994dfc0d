// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/unheld_owners.h"

#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/stubs/local_roots.h"
#include "runtimes/ocaml/stubs/runtime_calls.h"

// Only this many of each stub's calls that may collect are looked at.
enum { TRIES = 64 };

static XArray* tries; // UInt, by function id

static Bool is_given_to(const RuntimeCall* call, UWord value)
{
   for (UInt i = 0; call->api->value_arguments >> i; i++)
      if (call->api->value_arguments >> i & 1 && guest_argument(call->registers, i) == value)
         return True;
   return False;
}

// A Bigarray is {operations, data, num_dims, flags, proxy, dim...}. Slices share data by a proxy.
static Range owned_by(UWord value)
{
   enum { DATA = 1, PROXY = 4 };
   UWord header;
   if (!value_is_in_heap(value) || !custom_finaliser(value) || !value_header(value, &header) ||
       !guest_is_readable(value, header_words(header) * sizeof(UWord)))
      return (Range){0};
   const UWord* fields = (const UWord*)value;
   if (!custom_is_named(fields[0], "_bigarr"))
      return (Range){(Addr)&fields[1], (Addr)&fields[header_words(header)]};
   return header_words(header) > PROXY && !fields[PROXY]
             ? (Range){(Addr)&fields[DATA], (Addr)&fields[DATA + 1]}
             : (Range){0};
}

static void on_call(const RuntimeCall* runtime_call)
{
   Call* call = running_call();
   if (!call->epoch || call->lock != LOCK_HELD || call->due & DUE_UNWATCHING || call->is_noalloc)
      return;
   UInt* tried = ARRAY_SLOT(UInt, tries, call->open.id.stub->id);
   if (LIKELY(*tried >= TRIES))
      return;
   ++*tried;
   for (UInt i = 0; i < N_ARGUMENT_REGISTERS; i++) {
      UWord value = call->open.arguments[i];
      Range contents = owned_by(value);
      if (contents.start < contents.end && !is_given_to(runtime_call, value) &&
          !ocaml_is_in_local_root(value) &&
          stub_listener->owner_is_unheld(contents, runtime_call->edge))
         call->due |= DUE_UNWATCHING;
   }
}

static void on_due(const Edge* returned, UWord result)
{
   if (returned)
      stub_listener->owners_are_held();
}

void ocaml_unheld_owners_init(void)
{
   tries = NEW_ARRAY(UInt);
   ocaml_observe_runtime_calls(API_MAY_COLLECT, on_call);
   ocaml_observe_due(DUE_UNWATCHING, on_due);
}
