// SPDX-License-Identifier: GPL-2.0-or-later
#include "timeline/pauses.h"

#include "base/per_thread.h"
#include "engine/costs/meter.h"
#include "engine/stacks/thread.h"
#include "runtimes/described/collections.h"
#include "runtimes/described/rules.h"
#include "runtimes/heap_events.h"

enum { NO_KIND = N_SPAN_KINDS };

// A runtime may look at an empty minor heap and count no collection. That takes less than this.
enum { SHORTEST_UNCOUNTED_MINOR = 1000 };

// A pause stays here until the thread's next, since its reasons come after its end.
typedef struct {
   Role running_role;
   Role role; // as pauses see it, which is not within a handler that interrupts one
   UInt handler_depth, background_depth;
   Span spans[MAX_SPANS_IN_PAUSE];
   UInt n_spans;
   Span open;
   ULong open_phases[N_ROLES];
   ULong minors_seen, metered;
} Thread;

static Thread** threads;

static UInt handler_depth; // the running thread's, now
static ULong phase_totals[N_ROLES];
static History history;

// Gives the thread's instructions since the last call to the role that it was in.
static Thread* catch_up(ThreadId tid)
{
   if (UNLIKELY(!threads[tid]))
      threads[tid] = NEW(Thread);
   Thread* thread = threads[tid];
   ULong instructions = meter_instructions(tid) - thread->metered;
   thread->metered += instructions;
   if (!role_is_phase(thread->running_role))
      return thread;
   phase_totals[thread->running_role] += instructions;
   if (role_is_phase(thread->role)) {
      thread->open.length += instructions;
      if (thread->open.kind != NO_KIND)
         thread->open_phases[thread->running_role] += instructions;
   }
   return thread;
}

static UInt kind_opened(Role phase, Role previous)
{
   switch (phase) {
   case ROLE_MINOR:
      return COLLECTION_MINOR;
   case ROLE_MARK:
   case ROLE_SWEEP:
   case ROLE_COPY:
      return COLLECTION_MAJOR;
   case ROLE_COMPACT:
      return COLLECTION_COMPACTION;
   case ROLE_ROOTS:
   case ROLE_WEAK:
      return previous == ROLE_ENTRY || !role_is_phase(previous) ? COLLECTION_MAJOR : NO_KIND;
   case ROLE_OTHER:
      return role_is_phase(previous) && previous != ROLE_ENTRY ? NO_KIND : SPAN_OTHER;
   default:
      return NO_KIND;
   }
}

// Roles can mislead: OCaml enters caml_empty_minor_heap with nothing to collect, and MLton copies
// in the same code for both generations. So a span is minor if the runtime's own count of minor
// collections rose during it.
static UInt settled_kind(Thread* thread)
{
   UInt kind = thread->open.kind;
   Bool may_be_minor = kind == (rules_measure(ROLE_MINOR) ? COLLECTION_MINOR : COLLECTION_MAJOR);
   ULong minors, seen = thread->minors_seen;
   if (!may_be_minor || !collections_count(COLLECTION_MINOR, &minors))
      return kind;
   thread->minors_seen = minors;
   if (minors != seen)
      return COLLECTION_MINOR;
   return kind == COLLECTION_MINOR && thread->open.length < SHORTEST_UNCOUNTED_MINOR ? NO_KIND
                                                                                     : kind;
}

static Role take_longest_phase(Thread* thread)
{
   Role longest = FIRST_PHASE;
   for (Role phase = FIRST_PHASE; phase < N_ROLES; phase++)
      if (thread->open_phases[phase] > thread->open_phases[longest])
         longest = phase;
   VG_(memset)(thread->open_phases, 0, sizeof thread->open_phases);
   return longest;
}

// What is not a span of its own joins the last one, or stays open for the next.
static void close_span(Thread* thread)
{
   Span* span = &thread->open;
   if (span->kind != NO_KIND)
      span->phase = take_longest_phase(thread);
   span->kind = settled_kind(thread);
   if (span->length == 0)
      span->kind = NO_KIND;
   Span* last = thread->n_spans > 0 ? &thread->spans[thread->n_spans - 1] : NULL;
   if (span->kind == NO_KIND && !last)
      return;
   if (span->kind == NO_KIND || thread->n_spans == MAX_SPANS_IN_PAUSE) {
      last->length += span->length;
   } else {
      span->heap_words = heap_control ? heap_control->heap_words() : 0;
      thread->spans[thread->n_spans++] = *span;
   }
   *span = (Span){NO_KIND, .start = counters_clock()};
}

static void begin_pause(Thread* thread, ThreadId tid)
{
   if (thread->n_spans > 0)
      history_add(&history, tid, thread->spans, thread->n_spans);
   thread->n_spans = 0;
   thread->open = (Span){NO_KIND, .start = counters_clock()};
}

static void follow_role(void)
{
   Thread* thread = catch_up(meter_thread());
   Role previous = thread->role;
   thread->running_role = counters.role;
   if (role_is_phase(previous) && handler_depth > thread->handler_depth)
      return;
   thread->handler_depth = handler_depth;
   thread->role = thread->background_depth > 0 ? ROLE_PROGRAM : counters.role;
   if (!role_is_phase(thread->role)) {
      if (role_is_phase(previous))
         close_span(thread);
      return;
   }
   if (!role_is_phase(previous))
      begin_pause(thread, meter_thread());
   UInt kind = kind_opened(thread->role, previous);
   if (kind == NO_KIND || kind == thread->open.kind)
      return;
   if (thread->open.kind != NO_KIND)
      close_span(thread);
   thread->open.kind = kind;
}

static void on_thread(ThreadId tid)
{
   handler_depth = thread_handler_depth();
   follow_role();
}

static void on_background(const Edge* edge, const Registers* registers, const void* data)
{
   catch_up(meter_thread())->background_depth++;
   follow_role();
}

static void on_background_return(const Edge* edge, const Registers* registers, const void* data)
{
   catch_up(meter_thread())->background_depth--;
   follow_role();
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook background = {"background work", HOOK_ROLE, on_background,
                                   on_background_return};
   if (rules_is_background(edge->callee))
      edge_add_hook(edge, &background, NULL);
}

void pauses_explain(Collection kind, Reason reason)
{
   Thread* thread = catch_up(meter_thread());
   if (role_is_phase(thread->role) && thread->open.kind == kind && !thread->open.reason)
      thread->open.reason = reason;
   for (Span* span = thread->spans; span != thread->spans + thread->n_spans; span++)
      if (span->kind == kind && !span->reason)
         span->reason = reason;
}

const History* pauses_gather(void)
{
   FOR_EACH_THREAD (tid) {
      if (!threads[tid])
         continue;
      Thread* thread = catch_up(tid);
      UInt kind = thread->open.kind;
      if (role_is_phase(thread->role))
         close_span(thread);
      begin_pause(thread, tid);
      thread->open.kind = kind;
   }
   history_thin(&history);
   return &history;
}

void pauses_zero(void)
{
   pauses_gather();
   history_release(&history);
   history_init(&history);
}

ULong pauses_instructions_in(Role phase)
{
   FOR_EACH_THREAD (tid)
      if (threads[tid])
         catch_up(tid);
   return phase_totals[phase];
}

void pauses_init(void)
{
   threads = NEW_PER_THREAD(Thread*);
   history_init(&history);
   stack_observe_phases(follow_role);
   threads_observe(on_thread);
   edges_observe(STAGE_READ, on_edge);
}
