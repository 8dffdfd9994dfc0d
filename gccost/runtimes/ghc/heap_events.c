// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ghc/heap_events.h"

#include "heap/walker.h"
#include "runtimes/described/lookup.h"
#include "runtimes/ghc/allocations.h"
#include "runtimes/ghc/sites.h"
#include "runtimes/survivors/survivors.h"

static const Binary* binary;
static Addr is_major, oldest_collected, megablocks, address_space; // the runtime's variables
static XArray *aging, *still_aging;                                // NewObject
static Addr black_hole;
static GuestWindow window;
static Moment now;       // of the last collection
static Bool is_all_live; // the last collection took in the whole heap
static Bool is_ending;
static Culprit asker;

// A copied object's first word is its new address plus 1. GHC sets a block's IS_EVACUATED flag if
// its generation is not being collected, or if it holds a large object that survives in place.
ALWAYS_INLINE Trace follow(Addr* object)
{
   const BlockDescriptor* block = ghc_block_of(&window, *object);
   if (UNLIKELY(!block))
      return FOUND_NO_BLOCK;
   UWord first = *(const UWord*)*object;
   if (block->flags & IS_EVACUATED)
      return block->flags & IS_LARGE && !ghc_is_opaque(*object) ? TRACED_IN_PLACE : TRACED_NOT;
   if (!(first & 1) || block->flags & IS_LARGE)
      return FOUND_DEAD;
   *object = first - 1;
   return TRACED_BY_COPY;
}

// A thunk that is being evaluated is copied without its fields.
ALWAYS_INLINE UWord words_traced(Addr object, UWord words, Trace trace)
{
   return trace == TRACED_BY_COPY && guest_window_covers(&window, object, sizeof(Addr)) &&
                *(const Addr*)object == black_hole
             ? 2
             : words;
}

static Trace judge(BlockRecord* record)
{
   Addr object = record->address;
   Trace trace = follow(&object);
   record->address = object;
   record->words = (UInt)words_traced(object, record->words, trace);
   return trace;
}

static BlockRecord record_of(NewObject object)
{
   return (BlockRecord){object.address,  now,   (UInt)object.words,
                        object.site->id, False, object.is_counted};
}

static void judge_young(NewObject object)
{
   Trace trace = follow(&object.address);
   if (LIKELY(trace == FOUND_DEAD)) {
      survivors_count_young(object.site, object.words, object.is_counted);
      return;
   }
   const BlockDescriptor* block = ghc_block_of(&window, object.address);
   if (!block) {
      survivors_give_up(OBSTACLE_UNEXPECTED_HEAP, "the nursery did not look as expected");
      return;
   }
   if (trace != TRACED_NOT)
      survivors_trace_young(object.site, words_traced(object.address, object.words, trace), trace);
   if (block->generation_number == 0) {
      VG_(addToXA)(still_aging, &object);
   } else {
      survivors_count_young(object.site, object.words, object.is_counted);
      survivors_add_record(record_of(object), (Sampled){NULL});
   }
}

static void judge_new(NewObject object)
{
   if (UNLIKELY(!object.site->first.context))
      ghc_site_find_context(object.site);
   object.site->last_allocated = now;
   judge_young(object);
}

static Bool is_set(Addr variable, Int size)
{
   Long value = 0;
   return guest_read_integer(variable, size, &value) && value != 0;
}

// All that is live has been copied, and no block has been freed yet.
static void after_copying(const Edge* edge, const Registers* registers, const void* data)
{
   if (!survivors_are_followed())
      return;
   window = (GuestWindow){0};
   now = work_now();
   is_all_live = is_set(is_major, 1);
   if (is_set(oldest_collected, sizeof(UInt)))
      survivors_sweep(judge);
   FOR_EACH (const NewObject, object, aging)
      judge_young(*object);
   ghc_allocations_visit(judge_new);
   ghc_allocations_clear();
   XArray* spent = aging;
   aging = still_aging;
   array_clear(still_aging = spent);
   if (is_all_live && survivors_are_followed())
      survey_after_whole_collection();
}

static void after_collection(const Edge* edge, const Registers* registers, const void* data)
{
   if (survivors_are_followed())
      survivors_settle(survivors_take_work(), asker);
   asker.spot = NULL;
}

static void before_request(const Edge* edge, const Registers* registers, const void* data)
{
   if (survivors_are_followed())
      asker = (Culprit){ghc_spot_of_request(edge), context_current()->caller};
}

// Shutting down may wait for other threads, for however long. That is none of the program's work.
static void before_exit(const Edge* edge, const Registers* registers, const void* data)
{
   work_pause();
}

static void on_other_collector(const Edge* edge, const Registers* registers, const void* why)
{
   survivors_give_up(OBSTACLE_UNKNOWN_LAYOUT, why);
}

// The last collection is over, and the heap is about to be unmapped. Whatever the threaded runtime
// has allocated since, for its own ending, is dead.
static void before_heap_is_freed(const Edge* edge, const Registers* registers, const void* data)
{
   is_ending = True;
   survivors_shut_down();
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook copied = {"copying ends", HOOK_HEAP, after_copying, NULL};
   static const Hook collected = {"collection ends", HOOK_METER, NULL, after_collection};
   static const Hook other = {"other collector", HOOK_HEAP, on_other_collector, NULL};
   static const Hook freed = {"last census", HOOK_HEAP, before_heap_is_freed, NULL};
   static const Hook request = {"collection is asked for", HOOK_HEAP, before_request, NULL};
   static const Hook ending = {"program ends", HOOK_HEAP, before_exit, NULL};
   static const HChar* const requests[] = {"performGC", "performMajorGC", "performBlockingMajorGC",
                                           NULL};
   const Function* callee = edge->callee;
   if (callee->binary != binary || !edge->is_entry)
      return;
   if (function_is_named(callee, "gcStableNameTable"))
      edge_add_hook(edge, &copied, NULL);
   else if (function_is_named(callee, "GarbageCollect"))
      edge_add_hook(edge, &collected, NULL);
   else if (callee->name && text_is_among(callee->name, requests) && edge->spot->function->jumps)
      edge_add_hook(edge, &request, NULL);
   else if (function_is_named(callee, "shutdownHaskellAndExit"))
      edge_add_hook(edge, &ending, NULL);
   else if (function_is_named(callee, "freeStorage"))
      edge_add_hook(edge, &freed, NULL);
   else if (function_is_named(callee, "nonmovingAllocate") ||
            function_is_named(callee, "nonmovingAllocateGC") ||
            function_is_named(callee, "nonmovingCollect"))
      edge_add_hook(edge, &other, "only the copying collector is followed, and not that of -xn");
   else if (function_is_named(callee, "compact") || function_is_named(callee, "sweep"))
      edge_add_hook(edge, &other,
                    "only the copying collector is followed, and not that of -c or -w");
}

static Bool mark_survivors(void)
{
   for (UWord i = 0; i < block_records.count; i++)
      marks_set(&walker.marks, block_record(i)->address);
   FOR_EACH (const NewObject, object, aging)
      marks_set(&walker.marks, object->address);
   return True;
}

static void show_to_survey(NewObject object)
{
   survey_count_young_block(record_of(object));
}

static void count_young_blocks(void)
{
   FOR_EACH (const NewObject, object, aging)
      show_to_survey(*object);
   ghc_allocations_visit(show_to_survey);
}

static UWord heap_words(void)
{
   return (guest_pointer_at(megablocks) << 20) / sizeof(UWord);
}

static PageUse use_of_page(Addr page)
{
   static Range heap; // it is remembered, since the runtime clears its own as it shuts down
   if (!heap.start)
      heap =
         (Range){guest_pointer_at(address_space), guest_pointer_at(address_space + sizeof(Addr))};
   return range_contains(heap, page) ? PAGE_MAJOR_HEAP : PAGE_OTHER;
}

static Bool can_walk(void)
{
   return is_all_live && (is_ending || !ghc_has_allocated());
}

static void forget(void)
{
   array_clear(aging);
   ghc_allocations_clear();
}

static Addr variable_named(const HChar* name)
{
   const Symbol* symbol = lookup_variable(binary, name);
   return symbol ? symbol->address + binary->bias : 0;
}

static const HChar* why_not(void)
{
   static const HChar* const needed[] = {"gcStableNameTable",   "allocate", "allocatePinned",
                                         "freeStorage",         "N",        "mblocks_allocated",
                                         "mblock_address_space"};
   if (!binary->image.is_executable)
      return "the runtime is a shared library; link without -dynamic";
   for (UInt i = 0; i < COUNT_OF(needed); i++)
      if (!lookup_has(binary, needed[i]))
         return text_format("the runtime has no symbol %s", needed[i]);
   return ghc_why_layout_is_unknown(binary);
}

void ghc_offer_sites(Runtime* runtime)
{
   static const HeapGraph graph = {mark_survivors};
   static const SurvivorsHeap heap = {
      {&graph, count_young_blocks, heap_words},
      use_of_page,
      can_walk,
      forget,
      .most_per_word = 100,
      .copies = True,
   };
   if (binary)
      return;
   binary = runtime->binary;
   const HChar* why = why_not();
   if (why)
      runtime_decline_sites(runtime, why);
   if (why || !survivors_begin(runtime, &heap))
      return;
   black_hole = binary_address_of(binary, "stg_BLACKHOLE_info");
   is_major = variable_named("major_gc");
   oldest_collected = variable_named("N");
   megablocks = variable_named("mblocks_allocated");
   address_space = variable_named("mblock_address_space");
   aging = NEW_ARRAY(NewObject);
   still_aging = NEW_ARRAY(NewObject);
   ghc_sites_init();
   ghc_allocations_init(runtime->binary);
   edges_observe(STAGE_READ, on_edge);
}
