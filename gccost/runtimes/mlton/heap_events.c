// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/mlton/heap_events.h"

#include "runtimes/described/lookup.h"
#include "runtimes/mlton/nursery.h"
#include "runtimes/mlton/tracing.h"

#define UNEXPECTED "the heap did not look as expected"

typedef enum { MINOR, COPYING, SLIDING, N_KINDS } Kind;

static const Runtime* own;
static UWord count_offsets[N_KINDS]; // in the state, of its counts of collections

// As the collection under way began.
static struct {
   ULong counts[N_KINDS];
   Range heap;
   Addr frontier;
   Bool has_nursery; // whose objects have not been judged yet
   Bool is_major, is_marked;
} before;

static UWord known_old_bytes; // those beyond have no records yet
static Bool is_stopped;       // with its stack's top saved
static Culprit asker;
static XArray* places; // Addr, of the marked objects in order

static Bool is_under_way(Kind kind)
{
   Addr count = mlton_variable(mlton_layout.state).start + count_offsets[kind];
   return guest_pointer_at(count) != before.counts[kind];
}

static Range old_generation(void)
{
   return (Range){mlton_space->start, mlton_space->start + mlton_space->old_bytes};
}

static void count_block(Site* site, const MltonObject* object)
{
   static const BlockKind kinds[] = {[MLTON_NORMAL] = BLOCK_RECORD,
                                     [MLTON_SEQUENCE] = BLOCK_ARRAY,
                                     [MLTON_STACK] = BLOCK_STACK,
                                     [MLTON_WEAK] = BLOCK_EPHEMERON};
   if (site->traits.made[ROUTE_NONE][BLOCK_RECORD].blocks > 0) // the rest have the same shape
      return;
   Made* made = &site->traits.made[ROUTE_NONE][kinds[mlton_type(object->type)->tag]];
   *made = (Made){made->blocks + 1, made->words + object->words};
}

// Large sequences and new stacks are put straight at the end of the old generation.
static void adopt_old_objects(Function* maker, Bool is_counted)
{
   Range old = old_generation();
   MltonObject object;
   Addr at = old.start + known_old_bytes;
   mlton_spaces_refresh();
   for (;
        at < old.end && guest_is_readable(at, old.end - at) && mlton_object_from(at, old, &object);
        at += object.words * sizeof(UWord)) {
      Spot* spot = mlton_spot_for(maker, object.type);
      Site* site = spot_site(spot);
      site->last_allocated = work_now();
      count_block(site, &object);
      survivors_add_record((BlockRecord){object.address, site->last_allocated, (UInt)object.words,
                                         site->id, True, is_counted && counters.counting},
                           (Sampled){path_of((Culprit){spot, site_context_now()}), 1});
      if (site->is_stack && role_is_phase(counters.role))
         survivors_trace_record(block_records.count - 1, TRACED_IN_PLACE);
   }
   known_old_bytes = mlton_space->old_bytes;
   if (at != old.end)
      survivors_give_up(OBSTACLE_UNEXPECTED_HEAP, UNEXPECTED);
}

static Trace trace_of(const MltonObject* object)
{
   return object->copy ? TRACED_BY_COPY : object->is_marked ? TRACED_IN_PLACE : FOUND_DEAD;
}

static void promote(const YoungObject* young, Addr address)
{
   survivors_add_record((BlockRecord){address, young->born, (UInt)young->object.words,
                                      young->site->id, False, young->is_counted},
                        young->sampled);
}

static void count_young(const YoungObject* young)
{
   survivors_count_young(young->site, young->object.words, young->is_counted);
   count_block(young->site, &young->object);
   if (UNLIKELY(young->sampled.path != NULL))
      path_weigh(young->sampled.path, WEIGHT_YOUNG,
                 young->sampled.blocks * (double)young->object.words);
}

static void judge_young(const YoungObject* young)
{
   Trace trace = trace_of(&young->object);
   if (UNLIKELY(survivors_have_shut_down())) { // the last census has counted it
      if (trace != FOUND_DEAD)
         survivors_trace_young(young->site, young->object.words, trace);
      return;
   }
   count_young(young);
   if (trace == FOUND_DEAD)
      return;
   promote(young, trace == TRACED_BY_COPY ? young->object.copy : young->object.address);
   survivors_trace_record(block_records.count - 1, trace);
}

// Visits its objects, unless that has been done in this collection.
static void finish_nursery(void (*visit)(const YoungObject* young))
{
   if (before.has_nursery && !mlton_nursery_visit(before.frontier, visit))
      survivors_give_up(OBSTACLE_UNEXPECTED_HEAP, UNEXPECTED);
   before.has_nursery = False;
}

static Trace judge_old(BlockRecord* record)
{
   MltonObject object;
   if (!mlton_object_at(record->address, before.heap, &object))
      return FOUND_NO_BLOCK;
   record->words = (UInt)object.words;
   record->address = object.copy ? object.copy : object.address;
   return trace_of(&object);
}

static void judge_whole_heap(void)
{
   before.is_major = True;
   mlton_spaces_refresh();
   if (guest_is_readable(before.heap.start, before.heap.end - before.heap.start))
      survivors_sweep(judge_old);
   else
      survivors_give_up(OBSTACLE_UNEXPECTED_HEAP, UNEXPECTED);
   finish_nursery(judge_young);
}

// Every collection begins with a call for a minor one, which may do nothing.
static void before_collecting(const Edge* edge, const Registers* registers, const void* data)
{
   if (!survivors_are_followed())
      return;
   adopt_old_objects(mlton_allocating_function(), True);
   before =
      (__typeof__(before)){.heap = {mlton_space->start, mlton_space->start + mlton_space->bytes},
                           .frontier = mlton_frontier(),
                           .has_nursery = True};
   for (Kind kind = 0; kind < N_KINDS; kind++)
      before.counts[kind] =
         guest_pointer_at(mlton_variable(mlton_layout.state).start + count_offsets[kind]);
}

static void after_minor(const Edge* edge, const Registers* registers, const void* data)
{
   if (!survivors_are_followed() || !is_under_way(MINOR))
      return;
   finish_nursery(judge_young);
   survivors_settle(survivors_take_work(), asker);
}

// Marking is over, and the first header is about to be overwritten.
static void before_threading(const Edge* edge, const Registers* registers, const void* data)
{
   if (before.is_marked || !survivors_are_followed())
      return;
   before.is_marked = True;
   judge_whole_heap();
   array_clear(places);
   MltonObject object;
   Range old = old_generation();
   for (Addr at = old.start; survivors_are_followed() && mlton_object_from(at, old, &object);
        at += object.words * sizeof(UWord))
      if (object.is_marked)
         VG_(addToXA)(places, &object.address);
}

// Among the marked objects.
static Word rank_of(Addr address)
{
   const Addr* sorted = array_begin(places);
   Word low = 0;
   for (Word high = VG_(sizeXA)(places); high - low > 1;) {
      Word middle = low + (high - low) / 2;
      *(sorted[middle] <= address ? &low : &high) = middle;
   }
   return low;
}

// The mark-compact collector has slid the survivors together, in the same order as before.
static void follow_slide(void)
{
   XArray* slid = NEW_ARRAY(Addr);
   MltonObject object;
   Range old = old_generation();
   for (Addr at = old.start; mlton_object_from(at, old, &object);
        at += object.words * sizeof(UWord))
      VG_(addToXA)(slid, &object.address);
   if (VG_(sizeXA)(slid) == VG_(sizeXA)(places))
      for (UWord i = 0; i < block_records.count; i++)
         block_record(i)->address = *(Addr*)VG_(indexXA)(slid, rank_of(block_record(i)->address));
   else
      survivors_give_up(OBSTACLE_UNEXPECTED_HEAP, UNEXPECTED);
   VG_(deleteXA)(slid);
   before.is_marked = False;
}

// Without room for a minor collection, the nursery simply joins the old generation.
static void keep_in_place(const YoungObject* young)
{
   count_young(young);
   promote(young, young->object.address);
}

static Addr start_before_resizing; // of the heap, or 0

// Any major collection is over, and the space that it copied from is still there.
static void before_resizing(const Edge* edge, const Registers* registers, const void* data)
{
   if (!survivors_are_followed())
      return;
   if (before.is_marked)
      follow_slide();
   else if (is_under_way(COPYING) && !before.is_major)
      judge_whole_heap();
   else if (start_before_resizing)
      return;
   else
      finish_nursery(keep_in_place);
   start_before_resizing = mlton_space->start;
}

// Resizing may have moved the whole heap.
static void before_new_nursery(const Edge* edge, const Registers* registers, const void* data)
{
   if (!survivors_are_followed())
      return;
   Addr shift = start_before_resizing ? mlton_space->start - start_before_resizing : 0;
   for (UWord i = 0; shift && i < block_records.count; i++)
      block_record(i)->address += shift;
   start_before_resizing = 0;
   finish_nursery(keep_in_place);
   known_old_bytes = mlton_space->old_bytes;
}

static void after_new_nursery(const Edge* edge, const Registers* registers, const void* data)
{
   if (survivors_are_followed())
      mlton_nursery_restart(mlton_frontier());
}

static void after_collecting(const Edge* edge, const Registers* registers, const void* data)
{
   if (!survivors_are_followed() || !registers)
      return;
   adopt_old_objects(mlton_allocating_function(), True);
   survivors_settle(survivors_take_work(), asker);
   is_stopped = True;
   if (before.is_major)
      survey_after_whole_collection();
   else
      survey_at_safe_point(False);
   is_stopped = False;
}

// GC_collect(state, bytes, is_forced)
static void before_request(const Edge* edge, const Registers* registers, const void* data)
{
   if (!survivors_are_followed() || !(Bool)guest_argument(registers, 2))
      return;
   asker = (Culprit){code_whole_spot(edge->spot->function), site_context_now()};
   heap_control->site_of(asker.spot);
}

static void after_request(const Edge* edge, const Registers* registers, const void* data)
{
   asker.spot = NULL;
}

static void after_sequence(const Edge* edge, const Registers* registers, const void* data)
{
   if (survivors_are_followed())
      adopt_old_objects(edge->spot->function, True);
}

static void show_to_survey(const YoungObject* young)
{
   const MltonObject* object = &young->object;
   survey_count_young_block((BlockRecord){object->address, young->born, (UInt)object->words,
                                          young->site->id, False, young->is_counted});
   if (young->sampled.path)
      paths_follow_young_block(young->sampled.path, young->sampled.blocks * (double)object->words,
                               object->address);
}

static void count_young_blocks(void)
{
   if (is_stopped || !role_is_phase(counters.role))
      mlton_nursery_visit(mlton_nursery_end(), show_to_survey);
}

static UWord heap_words(void)
{
   return mlton_space->bytes / sizeof(UWord);
}

static Bool holds(const MltonSpace* space, Addr page)
{
   return page - space->start < space->mapped_bytes;
}

static PageUse use_of_page(Addr page)
{
   return holds(mlton_space, page) || holds(mlton_spare_space, page) ? PAGE_MAJOR_HEAP : PAGE_OTHER;
}

static Bool can_walk(void)
{
   return is_stopped;
}

static void forget(void)
{
   mlton_nursery_restart(mlton_frontier());
}

static void after_start(const Edge* edge, const Registers* registers, const void* data)
{
   static const SurvivorsHeap heap = {
      {&mlton_stopped_graph, count_young_blocks, heap_words},
      use_of_page,
      can_walk,
      forget,
      .most_per_word = 100,
      .copies = True,
      .why_no_lines = "a site of MLton is a whole function",
   };
   if (mlton_space || !registers)
      return;
   const HChar* why = mlton_spaces_init();
   if (why)
      runtime_decline_sites(own, why);
   if (why || !survivors_begin(own, &heap))
      return;
   mlton_nursery_restart(mlton_frontier());
   adopt_old_objects(function_root(), False);
}

static void before_shutdown(const Edge* edge, const Registers* registers, const void* data)
{
   is_stopped = True;
   survivors_shut_down();
}

static const struct {
   const HChar* function;
   Hook hook;
} hooks[] = {
   {"GC_init", {"heap is made", HOOK_HEAP, NULL, after_start}},
   {"GC_collect", {"collection is asked for", HOOK_HEAP, before_request, after_request}},
   {"GC_sequenceAllocate", {"large sequence", HOOK_HEAP, NULL, after_sequence}},
   {"performGC", {"collection", HOOK_HEAP, NULL, after_collecting}},
   {"minorCheneyCopyGC", {"minor collection", HOOK_HEAP, before_collecting, after_minor}},
   {"threadInternalObjptr", {"marking ends", HOOK_HEAP, before_threading, NULL}},
   {"resizeHeap", {"major collection ends", HOOK_HEAP, before_resizing, NULL}},
   {"resizeHeapSecondary", {"major collection ends", HOOK_HEAP, before_resizing, NULL}},
   {"setGCStateCurrentHeap", {"new nursery", HOOK_HEAP, before_new_nursery, after_new_nursery}},
   {"GC_done", {"last census", HOOK_SURVEY, before_shutdown, NULL}},
};

static void on_edge(Edge* edge, const Registers* registers)
{
   for (UInt i = 0; edge->is_entry && edge->callee->binary == own->binary && i < COUNT_OF(hooks);
        i++)
      if (function_is_named(edge->callee, hooks[i].function))
         edge_add_hook(edge, &hooks[i].hook, NULL);
}

static const HChar* why_not(void)
{
   static const HChar* const accessors[N_KINDS] = {"GC_getCumulativeStatisticsNumMinorGCs",
                                                   "GC_getCumulativeStatisticsNumCopyingGCs",
                                                   "GC_getCumulativeStatisticsNumMarkCompactGCs"};
   for (UInt i = 0; i < COUNT_OF(hooks); i++)
      if (!binary_find_symbol(own->binary, hooks[i].function))
         return text_format("the runtime has no symbol %s", hooks[i].function);
   for (Kind kind = 0; kind < N_KINDS; kind++)
      if (!lookup_offset(own->binary, accessors[kind], &count_offsets[kind]))
         return MLTON_UNKNOWN_LAYOUT;
   return mlton_layout.is_known ? NULL : MLTON_UNKNOWN_LAYOUT;
}

void mlton_offer_sites(Runtime* runtime)
{
   own = runtime;
   const HChar* why = why_not();
   if (why) {
      runtime_decline_sites(runtime, why);
      return;
   }
   places = NEW_ARRAY(Addr);
   mlton_nursery_init();
   edges_observe(STAGE_READ, on_edge);
}
