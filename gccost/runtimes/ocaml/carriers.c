// SPDX-License-Identifier: GPL-2.0-or-later
// A stub fills a custom block after allocating it, so the block is pending until the stub returns
// or calls back. Meanwhile a collection may move it.
#include "runtimes/ocaml/carriers.h"

#include "engine/counters.h"
#include "engine/thread.h"
#include "runtimes/events.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/value.h"

#include "pub_tool_threadstate.h"

// Beyond this many in one call, the earlier blocks are taken to have been filled.
enum { MAX_PENDING = 1024 };

typedef struct {
   Addr value; // 0 once the listener has taken it
   Addr operations;
   Carrier carrier;
} Pending;

// A stub's call, or with no stub, a callback that interrupts one.
typedef struct {
   Carrier carrier; // the one being allocated
   UInt allocation_depth;
   UInt first_pending, first_unoffered;
} Call;

typedef struct {
   Call* calls;
   UInt n_calls, capacity;
   XArray* pending; // Pending
} ThreadCalls;

static ThreadCalls* threads;
static ThreadId thread_limit;

static void offer(Pending* pending)
{
   UWord header;
   Addr value = pending->value ? value_after_minor(pending->value) : 0;
   if (!value || custom_operations(value) != pending->operations || !value_header(value, &header))
      return; // it died, and its place was used again
   SizeT size = header_words(header) * sizeof(UWord);
   pending->carrier.contents = (Range){value + sizeof(Addr), value + size};
   if (size > 0 && guest_is_readable(value, size) && foreign_listener->carrier(&pending->carrier))
      pending->value = 0;
}

static void offer_from(const ThreadCalls* thread, UInt first)
{
   for (Word i = first; i < VG_(sizeXA)(thread->pending); i++)
      offer(VG_(indexXA)(thread->pending, i));
   foreign_listener->carriers_end();
}

static void settle(const ThreadCalls* thread, Call* call)
{
   offer_from(thread, call->first_pending);
   VG_(dropTailXA)(thread->pending, VG_(sizeXA)(thread->pending) - call->first_pending);
   call->first_unoffered = call->first_pending;
}

static Call* innermost_call(const ThreadCalls* thread)
{
   return thread->n_calls > 0 ? &thread->calls[thread->n_calls - 1] : NULL;
}

static void begin_call(const Function* stub)
{
   ThreadCalls* thread = &threads[thread_running()];
   if (UNLIKELY(thread->n_calls == thread->capacity)) {
      thread->capacity = 2 * thread->capacity + 4;
      thread->calls = VG_(realloc)("gccost.calls", thread->calls, thread->capacity * sizeof(Call));
      thread->pending = thread->pending ? thread->pending : NEW_ARRAY(Pending);
      thread_limit = VG_MAX(thread_limit, thread_running() + 1);
   }
   UInt first = (UInt)VG_(sizeXA)(thread->pending);
   thread->calls[thread->n_calls++] = (Call){{stub, counters_clock()}, 0, first, first};
}

static void on_stub_entry(const Edge* edge, const Registers* registers)
{
   begin_call(edge->callee);
}

// A block that OCaml is given now may be dead by the time that the stub returns.
static void on_callback(const Edge* edge, const Registers* registers)
{
   const ThreadCalls* thread = &threads[thread_running()];
   Call* call = innermost_call(thread);
   if (call) {
      offer_from(thread, call->first_unoffered);
      call->first_unoffered = (UInt)VG_(sizeXA)(thread->pending);
   }
   begin_call(NULL);
}

static void end_call(const Edge* edge, const Registers* registers)
{
   ThreadCalls* thread = &threads[thread_running()];
   Call* call = &thread->calls[--thread->n_calls];
   if (VG_(sizeXA)(thread->pending) > call->first_pending)
      settle(thread, call);
}

// The third argument of every allocator is the amount declared. With a fourth it is a ratio, except
// that an amount of 0 declares nothing, and that OCaml 5 takes a maximum of 0 to mean bytes.
static void before_allocation(const Registers* registers, Bool has_maximum)
{
   Call* call = innermost_call(&threads[thread_running()]);
   if (!call || call->allocation_depth++ > 0)
      return;
   call->carrier.declared_bytes = guest_argument(registers, 2);
   call->carrier.declares_ratio =
      has_maximum && call->carrier.declared_bytes != 0 && guest_argument(registers, 3) != 0;
}

static void before_ratio_allocation(const Edge* edge, const Registers* registers)
{
   before_allocation(registers, True);
}

static void before_sized_allocation(const Edge* edge, const Registers* registers)
{
   before_allocation(registers, False);
}

static void after_allocation(const Edge* edge, const Registers* registers)
{
   const ThreadCalls* thread = &threads[thread_running()];
   Call* call = innermost_call(thread);
   if (!call || --call->allocation_depth > 0 || !call->carrier.stub || !registers)
      return;
   if (VG_(sizeXA)(thread->pending) - call->first_pending == MAX_PENDING)
      settle(thread, call);
   Addr value = guest_result(registers);
   VG_(addToXA)(thread->pending, &(Pending){value, custom_operations(value), call->carrier});
}

static void after_minor_collection(const Edge* edge, const Registers* registers)
{
   for (const ThreadCalls* thread = threads; thread < threads + thread_limit; thread++)
      if (thread->pending)
         FOR_EACH (Pending, pending, thread->pending)
            pending->value = pending->value ? value_after_minor(pending->value) : 0;
}

static void offer_all(void)
{
   for (const ThreadCalls* thread = threads; thread < threads + thread_limit; thread++)
      if (thread->pending)
         offer_from(thread, 0);
}

static void before_compaction(const Edge* edge, const Registers* registers)
{
   offer_all();
}

// Of the runtime's primitives, only this one gives the program C memory to use as its own.
static Bool creates_bigarray(const Edge* edge)
{
   return ocaml_is_external_call(edge) && ocaml_runtime_function_is(edge->callee, "caml_ba_create");
}

static const Hook* hook_for(const Edge* edge)
{
   static const Hook stub = {on_stub_entry, end_call}, callback = {on_callback, end_call},
                     ratio = {before_ratio_allocation, after_allocation},
                     sized = {before_sized_allocation, after_allocation},
                     minor = {NULL, after_minor_collection}, compaction = {before_compaction, NULL};
   if (ocaml_is_stub_call(edge) || creates_bigarray(edge)) {
      foreign_listener->stub_edge(edge);
      return &stub;
   }
   if (ocaml_runtime_function_is(edge->callee, "caml_alloc_custom") ||
       ocaml_runtime_function_is(edge->callee, "caml_alloc_final"))
      return edge->is_entry ? &ratio : NULL;
   if (ocaml_runtime_function_is(edge->callee, "caml_alloc_custom_mem"))
      return edge->is_entry ? &sized : NULL;
   if (edge->role == edge->outer_role)
      return NULL;
   return edge->role == ROLE_PROGRAM   ? &callback
          : edge->role == ROLE_MINOR   ? &minor
          : edge->role == ROLE_COMPACT ? &compaction
                                       : NULL;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   const Hook* hook = hook_for(edge);
   if (hook)
      edge_add_hook(edge, hook);
}

void ocaml_carriers_init(void)
{
   threads = VG_(calloc)("gccost.calls", VG_N_THREADS, sizeof(ThreadCalls));
   foreign_flush = offer_all;
   foreign_listener->foreign_calls_begin();
   edges_observe(on_edge);
}
