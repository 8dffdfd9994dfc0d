// SPDX-License-Identifier: GPL-2.0-or-later
// A stub fills a custom or abstract block after allocating it, so the block is pending until the
// stub returns or calls back. Meanwhile a collection may move it. If the call leaves any C block
// unaccounted for, its result and its arguments are searched as well (carrier_search.h).
#include "runtimes/ocaml/stubs/carriers.h"

#include "engine/costs/counters.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/stubs/carrier_search.h"

// Beyond this many in one call, the earlier blocks are taken to have been filled.
enum { MAX_PENDING = 1024 };
enum { MAX_STALE_WORDS = 8 };

typedef struct Pending {
   Addr value;               // 0 once the listener has taken it
   UWord header, operations; // as allocated, to tell it from a later block at its address
   Carrier carrier;
   UWord stale[MAX_STALE_WORDS];
} Pending;

static Bool sees_heap;

static void offer(Pending* pending)
{
   UWord header;
   Addr value = pending->value ? value_after_minor(pending->value) : 0;
   if (!value || !value_header(value, &header) ||
       (header & ~(UWord)COLOUR_BITS) != pending->header ||
       custom_operations(value) != pending->operations)
      return; // it died, and its place was used again
   pending->carrier.stale = pending->stale;
   if (ocaml_describe_carrier(value, header, &pending->carrier) &&
       stub_listener->carrier(&pending->carrier))
      pending->value = 0;
}

static void offer_from(const CallingThread* thread, UInt first)
{
   for (UInt i = first; i < thread->n_pending; i++)
      offer(&thread->pending[i]);
}

static void end_batch(const Call* call)
{
   stub_listener->carriers_end(call->open.id, counters_clock() - call->open.began);
}

static UInt pending_in_call(void)
{
   return calling_thread()->n_pending - running_call()->first_pending;
}

static void settle(void)
{
   offer_from(calling_thread(), running_call()->first_pending);
   calling_thread()->n_pending = running_call()->first_unoffered = running_call()->first_pending;
}

// A block that OCaml is given now may be dead by the time that the stub returns.
void ocaml_carriers_before_callback(void)
{
   if (pending_in_call() == 0)
      return;
   offer_from(calling_thread(), running_call()->first_unoffered);
   running_call()->first_unoffered = calling_thread()->n_pending;
   end_batch(running_call());
}

void ocaml_carriers_after_call(const Edge* edge, const Registers* registers)
{
   Bool had_pending = pending_in_call() > 0;
   if (had_pending)
      settle();
   Bool searches = sees_heap && stub_listener->has_loose_blocks(running_call()->open.id);
   if (searches)
      ocaml_search_for_carriers(edge, registers);
   if (had_pending || searches)
      end_batch(running_call());
}

static double as_cycles(UWord used, UWord most)
{
   return (double)VG_MIN(used, most) / (double)most;
}

// What a call has declared before it made the block that this is for.
static struct {
   UInt call;
   ULong bytes;
   Bool is_ratio;
} ahead;

static Bool has_declared_ahead(void)
{
   return ahead.call == running_call()->open.id.number;
}

// caml_alloc_dependent_memory(bytes) and caml_adjust_gc_speed(used, max) name no block. They are
// taken to speak of the call's latest, or if there is none yet, of its next.
static void on_separate_declaration(const Edge* edge, const Registers* registers, const void* data)
{
   Bool is_ratio = !ocaml_api_has(edge->callee, API_ADDS_DEPENDENT_MEMORY), is_first;
   UWord amount = guest_argument(registers, 0), most = VG_MAX(guest_argument(registers, 1), 1);
   ULong bytes = is_ratio ? 0 : amount;
   if (!running_call()->open.id.stub || amount == 0)
      return;
   if (pending_in_call() > 0) {
      Carrier* latest = &calling_thread()->pending[calling_thread()->n_pending - 1].carrier;
      is_first = latest->declaration == DECLARES_BYTES && latest->declared_bytes == 0;
      latest->declaration = is_ratio ? DECLARES_RATIO : latest->declaration;
      latest->declared_bytes += bytes;
   } else {
      is_first = !has_declared_ahead();
      ahead.call = running_call()->open.id.number;
      ahead.bytes = bytes + (is_first ? 0 : ahead.bytes);
      ahead.is_ratio = is_ratio || (!is_first && ahead.is_ratio);
   }
   stub_listener->declared(running_call()->open.id.stub,
                           (Declared){bytes, is_ratio ? as_cycles(amount, most) : 0,
                                      .is_separate = True, .is_first = is_first});
}

// The third argument of every allocator is the amount declared. With a fourth it is a ratio, except
// that an amount of 0 declares nothing, and that OCaml 5 takes a maximum of 0 to mean bytes.
static void before_custom(const Edge* edge, const Registers* registers, const void* data)
{
   const ApiFunction* api = data;
   Call* call = running_call();
   if (call->allocation_depth++ > 0 || !call->open.id.stub)
      return;
   UWord amount = guest_argument(registers, 2), most = guest_argument(registers, 3);
   Bool is_ratio = amount != 0 && most != 0 && (api->flags & API_TAKES_RATIO);
   call->declaration = is_ratio ? DECLARES_RATIO : DECLARES_BYTES;
   call->declared_bytes = is_ratio ? 0 : amount;
   if (amount != 0)
      stub_listener->declared(call->open.id.stub, (Declared){call->declared_bytes,
                                                             is_ratio ? as_cycles(amount, most) : 0,
                                                             .is_first = !has_declared_ahead()});
   if (has_declared_ahead()) {
      call->declaration = ahead.is_ratio ? DECLARES_RATIO : call->declaration;
      call->declared_bytes += ahead.bytes;
      ahead.call = 0;
   }
}

static Pending* new_pending(void)
{
   CallingThread* thread = calling_thread();
   if (pending_in_call() == MAX_PENDING) {
      settle();
      end_batch(running_call());
   }
   if (thread->n_pending == thread->pending_capacity) {
      thread->pending_capacity = 2 * thread->pending_capacity + 4;
      thread->pending = VG_(realloc)("gccost.pending", thread->pending,
                                     thread->pending_capacity * sizeof(Pending));
   }
   return &thread->pending[thread->n_pending++];
}

static void add_pending(const Edge* edge, Addr value, UWord header)
{
   const Call* call = running_call();
   UInt first = header_tag(header) == CUSTOM_TAG;
   UInt n_stale = (UInt)VG_MIN(header_words(header) - first, MAX_STALE_WORDS);
   if (!guest_is_readable(value, (first + n_stale) * sizeof(UWord)))
      return;
   Pending* pending = new_pending();
   pending->value = value;
   pending->header = header & ~(UWord)COLOUR_BITS;
   pending->operations = custom_operations(value);
   pending->carrier =
      (Carrier){call->open.id, stub_listener->place(edge, NULL), .declaration = call->declaration,
                .declared_bytes = call->declared_bytes, .n_stale = n_stale};
   for (UInt i = 0; i < n_stale; i++)
      pending->stale[i] = ((const UWord*)value)[first + i];
}

static void after_custom(const Edge* edge, const Registers* registers, const void* data)
{
   UWord header;
   if (--running_call()->allocation_depth == 0 && running_call()->open.id.stub && registers &&
       value_header(guest_result(registers), &header) && header_words(header) > 1)
      add_pending(edge, guest_result(registers), header);
}

static void after_block(const Edge* edge, const Registers* registers, const void* data)
{
   UWord header;
   if (running_call()->open.id.stub && registers &&
       value_header(guest_result(registers), &header) && header_tag(header) == ABSTRACT_TAG &&
       header_words(header) > 0) {
      running_call()->declaration = DECLARES_BYTES;
      running_call()->declared_bytes = 0;
      add_pending(edge, guest_result(registers), header);
   }
}

// Past the highest thread that has run.
static const CallingThread* threads_end(void)
{
   return ocaml_calling_threads + (stub_calls.threads_end - stub_calls.threads);
}

static void after_minor_collection(const Edge* edge, const Registers* registers, const void* data)
{
   ocaml_minors_done++;
   FOR_EACH_OPEN_CALL (call)
      for (UInt i = 0; sees_heap && call->id.stub && i < N_ARGUMENT_REGISTERS; i++)
         if (value_is_in_heap(call->arguments[i]))
            call->arguments[i] = value_after_minor(call->arguments[i]);
   for (const CallingThread* thread = ocaml_calling_threads; thread != threads_end(); thread++)
      for (Pending* pending = thread->pending; pending < thread->pending + thread->n_pending;
           pending++)
         pending->value = pending->value ? value_after_minor(pending->value) : 0;
}

void ocaml_carriers_flush(void)
{
   for (const CallingThread* thread = ocaml_calling_threads; thread != threads_end(); thread++)
      offer_from(thread, 0);
   end_batch(running_call());
}

static void before_compaction(const Edge* edge, const Registers* registers, const void* data)
{
   ocaml_carriers_flush();
   FOR_EACH_OPEN_CALL (call)
      VG_(memset)(call->arguments, 0, sizeof call->arguments);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook custom = {"custom carrier", HOOK_STUB, before_custom, after_custom};
   static const Hook block = {"abstract carrier", HOOK_STUB, NULL, after_block};
   static const Hook minor = {"carriers move", HOOK_STUB, NULL, after_minor_collection};
   static const Hook compaction = {"carriers move", HOOK_STUB, before_compaction, NULL};
   static const Hook declaration = {"declaration", HOOK_STUB, on_separate_declaration, NULL};
   if (edge->is_entry && ocaml_api_has(edge->callee, API_MAKES_CUSTOM)) {
      edge_add_hook(edge, &custom, ocaml_api_of(edge->callee));
   } else if (edge->is_entry && ocaml_is_called_by_stub(edge) &&
              (ocaml_api_has(edge->callee, API_ADDS_DEPENDENT_MEMORY) ||
               ocaml_runtime_function_is(edge->callee, "caml_adjust_gc_speed"))) {
      edge_add_hook(edge, &declaration, NULL);
   } else if (edge->outer_role == ROLE_FOREIGN && ocaml_api_has(edge->callee, API_MAKES_BLOCK)) {
      edge_add_hook(edge, &block, NULL);
   } else if (edge_enters_phase(edge, ROLE_MINOR)) {
      edge_add_hook(edge, &minor, NULL);
   } else if (edge_enters_phase(edge, ROLE_COMPACT)) {
      edge_add_hook(edge, &compaction, NULL);
   }
}

void ocaml_carriers_init(Bool can_see_heap)
{
   sees_heap = can_see_heap;
   edges_observe(STAGE_READ, on_edge);
}
