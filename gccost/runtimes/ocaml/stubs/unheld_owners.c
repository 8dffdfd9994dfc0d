// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/unheld_owners.h"

#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/stubs/local_roots.h"
#include "runtimes/ocaml/stubs/runtime_calls.h"

// Only this many of each stub's calls that may collect are looked at.
enum { TRIES = 64 };

// A count is sought near the start of what the first two pointers lead to, as a shared_ptr needs.
enum { POINTERS = 2, COUNTS = 32 };

typedef struct {
   Addr start; // 0 if it could not be read
   UInt counts[COUNTS];
} Snapshot;

static XArray* tries; // UInt, by function id

// As the latest call to be looked at began.
static Snapshot snapshots[N_ARGUMENT_REGISTERS][POINTERS];
static UInt snapshots_call;

static Bool is_given_to(const RuntimeCall* call, UWord value)
{
   for (UInt i = 0; call->api->value_arguments >> i; i++)
      if (call->api->value_arguments >> i & 1 && guest_argument(call->registers, i) == value)
         return True;
   return False;
}

// The value's words that may point to what its finaliser frees. A slice's frees nothing by itself.
static Range owned_by(UWord value)
{
   UWord header;
   if (!value_is_in_heap(value) || !custom_finaliser(value) || !value_header(value, &header) ||
       !guest_is_readable(value, header_words(header) * sizeof(UWord)))
      return (Range){0};
   const UWord* fields = (const UWord*)value;
   if (!custom_is_bigarray(fields[0]))
      return (Range){(Addr)&fields[1], (Addr)&fields[header_words(header)]};
   return header_words(header) > BIGARRAY_PROXY && !fields[BIGARRAY_PROXY]
             ? (Range){(Addr)&fields[BIGARRAY_DATA], (Addr)&fields[BIGARRAY_DATA + 1]}
             : (Range){0};
}

void ocaml_unheld_owners_begin(const Call* call)
{
   if (call->is_noalloc || *ARRAY_SLOT(UInt, tries, call->open.id.stub->id) >= TRIES)
      return;
   for (UInt i = 0; i < N_ARGUMENT_REGISTERS; i++) {
      Range contents = owned_by(call->open.arguments[i]);
      if (contents.start == contents.end)
         continue;
      if (snapshots_call != call->open.id.number)
         VG_(memset)(snapshots, 0, sizeof snapshots);
      snapshots_call = call->open.id.number;
      for (UInt n = 0; n < POINTERS && contents.start + n * sizeof(Addr) < contents.end; n++) {
         Snapshot* snapshot = &snapshots[i][n];
         Addr start = ((const Addr*)contents.start)[n];
         if (!guest_is_readable(start, sizeof snapshot->counts) ||
             VG_(am_find_nsegment)(start)->kind == SkFileC)
            continue;
         snapshot->start = start;
         VG_(memcpy)(snapshot->counts, (const void*)start, sizeof snapshot->counts);
      }
   }
}

static Bool has_taken_reference(const Snapshot* snapshot)
{
   if (!snapshot->start || !guest_is_readable(snapshot->start, sizeof snapshot->counts))
      return False;
   const UInt* now = (const UInt*)snapshot->start;
   for (UInt i = 0; i < COUNTS; i++)
      if (snapshot->counts[i] > 0 && now[i] == snapshot->counts[i] + 1)
         return True;
   return False;
}

static void on_call(const RuntimeCall* runtime_call)
{
   Call* call = running_call();
   if (LIKELY(snapshots_call != call->open.id.number) || !call->epoch || call->lock != LOCK_HELD ||
       call->due & DUE_UNWATCHING || call->is_noalloc)
      return;
   UInt* tried = ARRAY_SLOT(UInt, tries, call->open.id.stub->id);
   if (*tried >= TRIES)
      return;
   ++*tried;
   for (UInt i = 0; i < N_ARGUMENT_REGISTERS; i++) {
      UWord value = call->open.arguments[i];
      Range contents = owned_by(value);
      if (contents.start < contents.end && !is_given_to(runtime_call, value) &&
          !ocaml_is_in_local_root(value) && !has_taken_reference(&snapshots[i][0]) &&
          !has_taken_reference(&snapshots[i][1]) &&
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
