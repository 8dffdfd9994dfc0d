// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/stale_uses.h"

#include "base/observers.h"
#include "heap/roots.h"
#include "runtimes/ocaml/stubs/accesses.h"
#include "runtimes/ocaml/stubs/c_library.h"
#include "runtimes/ocaml/stubs/cells.h"
#include "runtimes/ocaml/stubs/runtime_calls.h"
#include "runtimes/ocaml/stubs/unboxed.h"

static OBSERVERS(const StaleUse* use) observers;

// In `fresh + (end - start)`, one of the last two may have lost its provenance and been born again.
// The sum then has a block or an epoch that no pointer could.
static Bool is_possible(Provenance provenance, Addr pointer)
{
   return provenance_block(provenance) <= pointer + OVER_READ &&
          (Word)(running_call()->epoch - provenance_epoch(provenance)) > 0;
}

// `returned` and `instruction` are as for StubListener's `place`.
static void note(Use use, Addr pointer, Provenance provenance, const Edge* returned,
                 const Instruction* instruction)
{
   StaleUse found = {use, ocaml_region_of(pointer), NULL, ocaml_keeper_of(provenance),
                     running_call()->may_move};
   // With neither, the shadow is left over from code that has none.
   if (found.region == IN_C ||
       (provenance && ((!found.keeper && !found.mover) || !is_possible(provenance, pointer))))
      return;
   found.place = stub_listener->place(returned, instruction);
   NOTIFY(observers, &found);
}

// A thread that C has registered calls the runtime too, but has no epoch.
static Bool is_stub_with_lock(void)
{
   return running_call()->epoch && running_call()->lock == LOCK_HELD;
}

static Bool is_stale(Provenance provenance)
{
   return provenance_is_stale(provenance, running_call()->epoch);
}

// An unboxed number may happen to equal an address in the heap, but is unlikely to be aligned too.
static Bool is_stale_value(UWord word, Provenance provenance)
{
   return is_stale(provenance) && word % sizeof(UWord) == 0;
}

// This needs no provenance, which is lost in much of the C library. It needs a collection.
static Bool is_in_free_part(const HeapAccess* access)
{
   return access->region == IN_MINOR_HEAP && ocaml_minors_done > 0 &&
          access->address + (access->instruction ? access->size : 1) + access_slack(access) <=
             ocaml_call_young_ptr();
}

static void on_access(const HeapAccess* access)
{
   // Without the lock, any access is an unlocked-access. What the runtime copies is seen earlier.
   if (running_call()->lock != LOCK_HELD || access->accessor == BY_RUNTIME)
      return;
   Use use = access->accessor == BY_KERNEL ? USE_SYSTEM_CALL
             : access->is_write            ? USE_WRITES
                                           : USE_READS;
   if (is_stale(access->provenance))
      note(use, access->address, access->provenance, NULL, access->instruction);
   else if (is_stale_value(access->stored, access->stored_provenance) && ocaml_stores_field(access))
      note(USE_STORES, access->stored, access->stored_provenance, NULL, access->instruction);
   else if (!provenance_is_pointer(access->provenance) && is_in_free_part(access))
      note(use, access->address, 0, NULL, access->instruction);
}

static void on_result(const Edge* edge, UWord result, Provenance provenance)
{
   if (is_stale_value(result, provenance) && running_call()->lock == LOCK_HELD &&
       ocaml_returns_value(edge))
      note(USE_RETURNS, result, provenance, edge, NULL);
}

static void on_stale_root(UWord word, Provenance provenance)
{
   if (is_stale_value(word, provenance))
      note(USE_PASSES, word, provenance, NULL, NULL);
}

static void on_keeping(Addr cell, UWord word, Provenance provenance, const Instruction* instruction)
{
   if (is_stale_value(word, provenance) && running_call()->lock == LOCK_HELD && roots_find(cell))
      note(USE_STORES, word, provenance, NULL, instruction);
}

static void check_values(const RuntimeCall* call)
{
   if (!is_stub_with_lock())
      return;
   for (UInt i = 0; call->api->value_arguments >> i; i++)
      if (call->api->value_arguments >> i & 1 && is_stale(argument_provenance(call, i)))
         note(USE_PASSES, guest_argument(call->registers, i), argument_provenance(call, i), NULL,
              NULL);
}

// One that an earlier call filled may be about to get a new value.
static void check_cell(Addr cell)
{
   Provenance stored = ocaml_cells_stored(cell);
   if (stored && is_stub_with_lock() && !roots_find(cell))
      on_stale_root(guest_pointer_at(cell), stored);
}

static void check_array(const RuntimeCall* call)
{
   enum { MOST_VALUES = 64 };
   for (UInt i = 0; i < VG_MIN((UInt)guest_argument(call->registers, 1), MOST_VALUES); i++)
      check_cell(guest_argument(call->registers, 2) + i * sizeof(UWord));
}

static void check_new_root(const RuntimeCall* call)
{
   check_cell(guest_argument(call->registers, 0));
}

static void on_stale_buffer(Addr buffer, Provenance provenance, Bool is_written)
{
   note(is_written ? USE_WRITES : USE_READS, buffer, provenance, NULL, NULL);
}

static void check_buffer(const RuntimeCall* call)
{
   Provenance provenance = argument_provenance(call, 0);
   if (is_stub_with_lock() && is_stale(provenance))
      on_stale_buffer(guest_argument(call->registers, 0), provenance, False);
}

// caml_copy_string(String_val(s)) allocates, which may move `s`, and only then copies.
static void check_text(const RuntimeCall* call)
{
   UInt index = call->api->flags & API_COPIES_SECOND ? 1 : 0;
   Addr text = guest_argument(call->registers, index);
   if (LIKELY(!ocaml_value_pages[(text >> HEAP_PAGE_BITS) % HEAP_PAGES]) || !is_stub_with_lock())
      return;
   Provenance provenance = argument_provenance(call, index);
   StaleUse found = {USE_RUNTIME_COPIES, ocaml_region_of(text), stub_listener->place(NULL, NULL),
                     is_stale(provenance) ? ocaml_keeper_of(provenance) : NULL, call->edge};
   if (found.region != IN_C)
      NOTIFY(observers, &found);
}

void ocaml_observe_stale_uses(void (*observer)(const StaleUse* use))
{
   if (observers.count == 0) {
      ocaml_observe_doubtful_accesses(on_access);
      ocaml_observe_results(on_result);
      ocaml_observe_keeping(on_keeping);
      ocaml_observe_stale_roots(on_stale_root);
      ocaml_observe_runtime_calls(API_TAKES_VALUES, check_values);
      ocaml_observe_runtime_calls(API_TAKES_ARRAY, check_array);
      ocaml_observe_runtime_calls(API_ADDS_PLAIN_ROOT | API_ADDS_GENERATIONAL_ROOT, check_new_root);
      ocaml_observe_runtime_calls(API_READS_TEXT, check_buffer);
      ocaml_observe_stale_buffers(on_stale_buffer);
      ocaml_observe_runtime_calls(API_COPIES_FIRST | API_COPIES_SECOND, check_text);
   }
   OBSERVE(observers, observer);
}
