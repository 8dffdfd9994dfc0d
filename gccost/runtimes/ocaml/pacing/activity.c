// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/pacing/activity.h"

#include "base/per_thread.h"
#include "engine/costs/meter.h"
#include "engine/stacks/edge.h"
#include "runtimes/described/collections.h"
#include "runtimes/domains.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/following.h"
#include "runtimes/ocaml/heap/minor_heap.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/pacing/activity_kinds.h"
#include "runtimes/ocaml/pacing/pressure.h"
#include "runtimes/ocaml/pacing/requests.h"
#include "runtimes/ocaml/pacing/root_cost.h"
#include "runtimes/ocaml/phases.h"
#include "runtimes/ocaml/sites.h"

static const Work no_work = {0};

typedef struct {
   ActivityKind kind;
   Work work;    // whose cause is still to be reported
   Work charged; // whose cause has been, but not its reason
   ULong counts[N_COLLECTIONS];
   ULong checked_cycles; // major cycles that compaction checks within it have ended
   Bool has_compacted;
   Bool is_interrupt, is_in_check;
   Bool is_for_ending; // the domain must finish its share of the major cycle before it ends
   Bool leads;         // this domain asked for the minor collection, in which all take part
   Culprit caller;     // of the explicit collection that it is part of; else it has no spot
   Request request;    // a minor collection's; has no reason until promotion starts
   XArray* young;      // YoungWords
} Activity;

typedef struct {
   XArray* activities; // Activity, the innermost last
   Work metered;
} Thread;

static Thread* threads;
static ULong counted[N_COLLECTIONS];
static Culprit open_explicit_call; // on any thread
static UInt n_open_explicit_calls;

static XArray* stack_of(ThreadId tid)
{
   if (UNLIKELY(!threads[tid].activities)) {
      threads[tid].activities = NEW_ARRAY(Activity);
      VG_(addToXA)(threads[tid].activities, &(Activity){ACTIVITY_PROGRAM});
   }
   return threads[tid].activities;
}

static Activity* innermost(void)
{
   return array_last(stack_of(meter_thread()));
}

// Gives the thread's work since the last call to its innermost activity, and returns that.
static Activity* catch_up(ThreadId tid)
{
   Activity* activity = array_last(stack_of(tid));
   Work now = meter_gc_work(tid);
   work_add(&activity->work, work_minus(now, threads[tid].metered));
   threads[tid].metered = now;
   return activity;
}

// Activities nest, and all would see the runtime's count of collections rise. The first to look
// takes the difference, so each collection gets one reason.
static void take_count(Activity* activity, Collection kind)
{
   ULong now;
   if (collections_count(kind, &now)) {
      activity->counts[kind] += now - counted[kind];
      counted[kind] = now;
   }
}

static Bool is_major(ActivityKind kind)
{
   return kind == ACTIVITY_MAJOR || kind == ACTIVITY_COMPACTION_CHECK;
}

static void begin(ActivityKind kind)
{
   Activity* outer = catch_up(meter_thread());
   if (is_major(outer->kind) && is_major(kind))
      take_count(outer, COLLECTION_MAJOR);
   Activity activity = {kind};
   if (kind != ACTIVITY_PROGRAM) {
      activity.caller = outer->caller;
      activity.is_interrupt = outer->is_interrupt || kind == ACTIVITY_INTERRUPT;
      activity.is_in_check = outer->is_in_check || kind == ACTIVITY_COMPACTION_CHECK;
      activity.is_for_ending = running_domain->is_ending;
   }
   if (kind == ACTIVITY_EXPLICIT_CALL) {
      activity.caller = open_explicit_call = ocaml_culprit_now();
      n_open_explicit_calls++;
   } else if (kind == ACTIVITY_INTERRUPT && !activity.caller.spot && n_open_explicit_calls > 0) {
      activity.caller = open_explicit_call;
   }
   VG_(addToXA)(stack_of(meter_thread()), &activity);
}

static Work all_work(const Activity* activity)
{
   Work sum = activity->work;
   work_add(&sum, activity->charged);
   return sum;
}

static void merge(const Activity* activity, Activity* outer)
{
   work_add(&outer->work, activity->work);
   work_add(&outer->charged, activity->charged);
   outer->counts[COLLECTION_MAJOR] += activity->counts[COLLECTION_MAJOR];
   outer->checked_cycles += activity->checked_cycles;
   outer->has_compacted |= activity->has_compacted;
}

static void end_glue(const Activity* activity)
{
   if (activity->caller.spot)
      heap_listener->direct(activity->caller, CAUSE_EXPLICIT, activity->work);
   else
      heap_listener->overhead(activity->work);
   Reason reason = activity->is_interrupt ? REASON_WAITING : REASON_GLUE;
   heap_listener->reason(COLLECTION_NONE, reason, 0, all_work(activity));
}

static Reason minor_reason(const Activity* activity)
{
   return activity->caller.spot   ? REASON_EXPLICIT
          : !activity->leads      ? REASON_OTHER_DOMAIN
          : activity->is_in_check ? REASON_COMPACTION_CHECK
                                  : activity->request.reason;
}

// REASON_UNKNOWN stands for the runtime's own pacing.
static Reason major_reason(const Activity* activity)
{
   return activity->caller.spot     ? REASON_EXPLICIT
          : activity->is_for_ending ? REASON_DOMAIN_END
                                    : REASON_UNKNOWN;
}

static void end_minor(Activity* activity)
{
   Request request = activity->request;
   Bool is_explicit = activity->caller.spot != NULL;
   if (!ocaml_abi.is_5)
      take_count(activity, COLLECTION_MINOR);
   if (is_explicit)
      heap_listener->direct(activity->caller, CAUSE_EXPLICIT, activity->work);
   heap_listener->minor(activity->young, is_explicit ? no_work : activity->work, request.culprit,
                        request.cause);
   heap_listener->reason(COLLECTION_MINOR, minor_reason(activity),
                         activity->counts[COLLECTION_MINOR], all_work(activity));
   VG_(deleteXA)(activity->young);
   ocaml_pressure_forget_young(running_domain);
}

static void report_major_cause(const Activity* activity)
{
   if (activity->caller.spot)
      heap_listener->direct(activity->caller, CAUSE_EXPLICIT, activity->work);
   heap_listener->major(activity->caller.spot ? no_work : activity->work, ocaml_cycles_per_word());
}

static void end_major(Activity* activity, Activity* outer)
{
   take_count(activity, COLLECTION_MAJOR);
   ULong cycles = activity->counts[COLLECTION_MAJOR];
   if (activity->kind == ACTIVITY_COMPACTION_CHECK && cycles > 0 && !activity->caller.spot) {
      report_major_cause(activity);
      Reason reason =
         activity->has_compacted ? REASON_COMPACTION_CHECK : REASON_COMPACTION_ABANDONED;
      heap_listener->reason(COLLECTION_MAJOR, reason, cycles, all_work(activity));
      outer->checked_cycles += cycles;
   } else if (is_major(outer->kind)) {
      merge(activity, outer);
   } else {
      report_major_cause(activity);
      heap_listener->reason(COLLECTION_MAJOR, major_reason(activity), cycles, all_work(activity));
      if (cycles + activity->checked_cycles > 0)
         heap_listener->cycles_ended(cycles + activity->checked_cycles);
   }
}

static void end_compaction(Activity* activity, Activity* outer)
{
   take_count(activity, COLLECTION_COMPACTION);
   report_major_cause(activity);
   heap_listener->reason(COLLECTION_COMPACTION,
                         activity->caller.spot ? REASON_EXPLICIT : REASON_FRAGMENTATION,
                         activity->counts[COLLECTION_COMPACTION], all_work(activity));
   outer->has_compacted = True;
}

static void end_scan_or_finaliser(Activity* activity, Activity* outer, const Edge* edge)
{
   Bool is_minor = ocaml_runtime_function_is(edge->callee, "caml_scan_global_young_roots");
   if (activity->caller.spot) {
      // All of an explicit collection is its caller's.
   } else if (activity->kind == ACTIVITY_FINALISER) {
      heap_listener->finaliser(edge->target, activity->work);
      activity->charged = all_work(activity);
      activity->work = (Work){0};
   } else if (activity->kind == ACTIVITY_ROOT_SCAN) {
      work_add(&activity->charged, ocaml_charge_stack(&activity->work));
   } else {
      work_add(&activity->charged, ocaml_charge_global_roots(&activity->work, is_minor));
   }
   merge(activity, outer);
}

static void on_end(const Edge* edge, const Registers* registers, const void* data)
{
   Activity activity = *catch_up(meter_thread());
   VG_(dropTailXA)(stack_of(meter_thread()), 1);
   Activity* outer = innermost();
   tl_assert(outer); // every return follows its entry
   switch (activity.kind) {
   case ACTIVITY_MINOR:
      if (activity.young)
         end_minor(&activity);
      else
         merge(&activity, outer); // the heap was empty, or an inner activity did the work
      break;
   case ACTIVITY_MAJOR:
   case ACTIVITY_COMPACTION_CHECK:
      end_major(&activity, outer);
      break;
   case ACTIVITY_COMPACTION:
      end_compaction(&activity, outer);
      break;
   case ACTIVITY_ROOT_SCAN:
   case ACTIVITY_GLOBAL_ROOT_SCAN:
   case ACTIVITY_FINALISER:
      end_scan_or_finaliser(&activity, outer, edge);
      break;
   case ACTIVITY_HEAP_GROWTH:
      heap_listener->direct(ocaml_culprit_now(), CAUSE_MAJOR_ALLOCATION, activity.work);
      heap_listener->reason(COLLECTION_NONE, REASON_HEAP_GROWTH, 0, all_work(&activity));
      break;
   case ACTIVITY_EXPLICIT_CALL:
      n_open_explicit_calls--;
      end_glue(&activity);
      break;
   default:
      if (activity.work.of[WORK_IR] > 0 || activity.charged.of[WORK_IR] > 0)
         end_glue(&activity);
   }
}

// The innermost that is outside `inner`, which may be NULL.
static Activity* minor_around(const Activity* inner)
{
   Activity* found = NULL;
   FOR_EACH (Activity, activity, stack_of(meter_thread())) {
      if (activity == inner)
         break;
      if (activity->kind == ACTIVITY_MINOR)
         found = activity;
   }
   return found;
}

static void before_promotion(const Edge* edge, const Registers* registers, const void* data)
{
   Activity* minor = minor_around(NULL);
   if (!minor)
      return;
   ocaml_domain_refresh();
   running_domain->young_ptr = guest_pointer_at(running_domain->state + STATE_YOUNG_PTR);
   minor->leads = !ocaml_follows_stop();
   // Another domain's collection serves this one's request only if this one was already asking for
   // it, in caml_empty_minor_heaps_once. Otherwise the request stands, and has its own collection.
   minor->request = minor->leads || minor_around(minor) ? ocaml_take_request(running_domain)
                                                        : (Request){REASON_OTHER_DOMAIN};
}

static void after_promotion(const Edge* edge, const Registers* registers, const void* data)
{
   Activity* minor = minor_around(NULL);
   if (!minor || !minor->request.reason)
      return;
   // The world is still stopped, so the count cannot yet include the next collection. OCaml 4
   // raises its count later.
   if (minor->leads && ocaml_abi.is_5)
      take_count(minor, COLLECTION_MINOR);
   if (!minor->young)
      minor->young = NEW_ARRAY(YoungWords);
   if (ocaml_heap_is_followed())
      ocaml_minor_heap_collected(running_domain, minor->young);
}

static void on_begin(const Edge* edge, const Registers* registers, const void* data)
{
   begin((ActivityKind)(UWord)data);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook activity = {"activity", HOOK_METER, on_begin, on_end};
   static const Hook before = {"promotion begins", HOOK_METER, before_promotion, NULL};
   static const Hook after = {"promotion ends", HOOK_METER, after_promotion, NULL};
   ActivityKind kind;
   if (ocaml_activity_begun_by(edge, registers, &kind))
      edge_add_hook(edge, &activity, (const void*)(UWord)kind);

   if (ocaml_runtime_function_is(edge->callee, ocaml_abi.version->promotion_begins))
      edge_add_hook(edge, &before, NULL);
   if (ocaml_runtime_function_is(edge->callee, ocaml_abi.version->promotion_ends))
      edge_add_hook(edge, &after, NULL);
}

// What a minor collection has promoted is not known until it ends, so its work so far is overhead.
static void report_unfinished(const Activity* activity)
{
   if (is_major(activity->kind) || activity->kind == ACTIVITY_COMPACTION) {
      report_major_cause(activity);
      heap_listener->reason(COLLECTION_MAJOR, major_reason(activity), 0, all_work(activity));
   } else {
      end_glue(activity);
   }
}

// One domain may dump or exit while another is still in a collection that the runtime has counted.
static void report_unfinished_count(Activity* activity)
{
   if (activity->leads && ocaml_abi.is_5)
      take_count(activity, COLLECTION_MINOR);
   if (activity->counts[COLLECTION_MINOR] > 0)
      heap_listener->reason(COLLECTION_MINOR, minor_reason(activity),
                            activity->counts[COLLECTION_MINOR], no_work);
   activity->counts[COLLECTION_MINOR] = 0;
}

void ocaml_activities_flush(void)
{
   FOR_EACH_THREAD (tid) {
      if (meter_instructions(tid) == 0 && !threads[tid].activities)
         continue;
      catch_up(tid);
      FOR_EACH (Activity, activity, stack_of(tid)) {
         report_unfinished(activity);
         report_unfinished_count(activity);
         activity->work = activity->charged = (Work){0};
      }
   }
   // The runtime counts a collection as it is asked for, while its leader still waits for the rest.
   Activity awaited = {ACTIVITY_MINOR};
   if (domains_started > 1)
      take_count(&awaited, COLLECTION_MINOR);
   report_unfinished_count(&awaited);
}

void ocaml_activities_init(void)
{
   threads = NEW_PER_THREAD(Thread);
   edges_observe(STAGE_READ, on_edge);
}
