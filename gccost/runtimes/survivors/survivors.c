// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/survivors/survivors.h"

#include "heap/marking.h"
#include "runtimes/mechanisms.h"

typedef struct {
   double* cost; // one of a path's weights
   double words;
} TracedSample;

static const Runtime* own;
static const SurvivorsHeap* heap;
static HeapControl control;
static Bool has_given_up, has_shut_down;
static Work taken;
static XArray *summed, *young, *samples; // Site*, YoungWords, TracedSample

Bool survivors_are_followed(void)
{
   return heap_control == &control && !has_given_up;
}

Bool survivors_have_shut_down(void)
{
   return has_shut_down;
}

void survivors_give_up(Obstacle obstacle, const HChar* why)
{
   if (survivors_are_followed())
      heap_listener->give_up(obstacle, why);
   has_given_up = True;
}

void survivors_note_site(Site* site)
{
   site->has_sums = True;
   VG_(addToXA)(summed, &site);
}

void survivors_add_record(BlockRecord record, Sampled sampled)
{
   Site* site = site_with_id(record.site);
   block_records_add(record);
   site->last_promoted = VG_MAX(site->last_promoted, record.born);
   inflow_add_words(record.site, record.words);
   if (!site->has_sums)
      survivors_note_site(site);
   if (!record.is_direct)
      site->promoted_words += record.is_counted ? record.words : 0;
   else if (record.is_counted)
      heap_listener->major_allocation(site, record.words);
   if (sampled.path) {
      double words = sampled.blocks * record.words;
      path_weigh(sampled.path, record.is_direct ? WEIGHT_MAJOR : WEIGHT_PROMOTED, words);
      paths_follow_old_block(sampled.path, words);
   }
}

ALWAYS_INLINE void add_trace(Site* site, UWord words, Trace trace, Bool is_direct)
{
   if (UNLIKELY(!site->has_sums))
      survivors_note_site(site);
   site->traced_words[is_direct] += words;
   site->traits.copied += trace == TRACED_BY_COPY && counters.counting ? words : 0;
}

void survivors_trace_young(Site* site, UWord words, Trace trace)
{
   add_trace(site, words, trace, False);
}

void survivors_trace_record(UWord index, Trace trace)
{
   const BlockRecord* record = block_record(index);
   add_trace(site_with_id(block_record_site(index)), record->words, trace, record->is_direct);
   TracedSample sample;
   Path* path = record->is_sampled ? paths_of_old_block(index, &sample.words) : NULL;
   if (path) {
      sample.cost = &path->weights[record->is_direct ? WEIGHT_MAJOR_COST : WEIGHT_PROMOTION_COST];
      VG_(addToXA)(samples, &sample);
   }
}

static Trace (*runtimes_judge)(BlockRecord* record);
static UWord n_judged;

static Marking judge_and_trace(BlockRecord* record)
{
   UWord index = n_judged++;
   Trace trace = runtimes_judge(record);
   if (trace != TRACED_IN_PLACE && trace != TRACED_BY_COPY)
      return trace == TRACED_NOT ? BLOCK_KEPT : trace == FOUND_DEAD ? BLOCK_UNMARKED : NOT_A_BLOCK;
   survivors_trace_record(index, trace);
   return BLOCK_MARKED;
}

void survivors_sweep(Trace (*judge)(BlockRecord* record))
{
   runtimes_judge = judge;
   n_judged = 0;
   marking_begin();
   if (!marking_end(judge_and_trace, heap->surveyed.heap_words()))
      survivors_give_up(OBSTACLE_UNEXPECTED_HEAP, "the old objects did not look as expected");
}

Work survivors_take_work(void)
{
   Work before = taken;
   taken = cost_gc_work(counters_total());
   return work_minus(taken, before);
}

static void report_young(void)
{
   array_clear(young);
   FOR_EACH (Site*, each, summed) {
      Site* site = *each;
      VG_(addToXA)(young, &(YoungWords){site, site->young_words, site->promoted_words});
      site->young_words = site->promoted_words = 0;
   }
   heap_listener->minor(young, (Work){0}, (Culprit){NULL}, CAUSE_ALLOCATION);
}

// Returns what is left.
static Work share_by_traces(Work work)
{
   static const Cause causes[] = {CAUSE_PROMOTION, CAUSE_MAJOR_ALLOCATION};
   ULong words = 0;
   FOR_EACH (Site*, site, summed)
      words += (*site)->traced_words[False] + (*site)->traced_words[True];
   if (words == 0)
      return work;
   Work tracing = work_take(&work, (double)words * heap->most_per_word, (double)work.of[WORK_IR]);
   FOR_EACH (const TracedSample, sample, samples)
      *sample->cost += sample->words * (double)tracing.of[WORK_IR] / (double)words;
   FOR_EACH (Site*, site, summed) {
      for (UInt kind = 0; kind < COUNT_OF(causes); kind++) {
         ULong its = (*site)->traced_words[kind];
         if (its > 0)
            heap_listener->shared(*site, (*site)->is_stack ? CAUSE_STACK : causes[kind],
                                  work_take(&tracing, (double)its, (double)words));
         words -= its;
      }
   }
   return work;
}

// Sites are charged with all of the GC's cost, so that must be their own runtime's alone.
static void check_for_other_collectors(void)
{
   FOR_EACH (const Runtime*, other, runtimes_all())
      if (*other != own && (*other)->has_collected && !(*other)->is_set_aside)
         survivors_give_up(
            OBSTACLE_OTHER_COLLECTOR,
            text_format("another collector ran too; add --runtime=%s", own->module->name));
}

void survivors_settle(Work work, Culprit asker)
{
   report_young();
   if (asker.spot)
      heap_listener->direct(asker, CAUSE_EXPLICIT, work);
   else
      heap_listener->overhead(share_by_traces(work));
   FOR_EACH (Site*, site, summed) {
      (*site)->traced_words[False] = (*site)->traced_words[True] = 0;
      (*site)->has_sums = False;
   }
   array_clear(summed);
   array_clear(samples);
   check_for_other_collectors();
}

void survivors_shut_down(void)
{
   if (!survivors_are_followed() || has_shut_down)
      return;
   survey_at_flush(heap->can_walk());
   has_shut_down = True;
   work_pause();
}

static void flush(Bool may_trace)
{
   if (!survivors_are_followed())
      return;
   if (!has_shut_down)
      survey_at_flush(may_trace && heap->can_walk());
   survivors_settle(survivors_take_work(), (Culprit){NULL});
   if (heap->flush)
      heap->flush();
}

static double no_overhead(void)
{
   return 0;
}

static ULong no_stacks(void)
{
   return 0;
}

static HChar* name_unit(Addr unit)
{
   return text_format("%s", (const HChar*)unit);
}

static Site* site_of(Spot* spot)
{
   if (!spot_site(spot))
      site_assign(spot, NULL, spot->position, NULL);
   return spot_site(spot);
}

static Bool is_collecting(void)
{
   return role_is_phase(counters.role);
}

static UWord heap_words(void)
{
   return survivors_are_followed() ? heap->surveyed.heap_words() : 0;
}

Bool survivors_begin(const Runtime* runtime, const SurvivorsHeap* new_heap)
{
   if (runtime != runtime_found() || heap_control)
      return False;
   own = runtime;
   heap = new_heap;
   control = (HeapControl){flush,     heap->forget, heap_words, no_overhead,  heap->use_of_page,
                           no_stacks, name_unit,    site_of,    is_collecting};
   heap_control = &control;
   mechanisms.counts_copies = heap->copies;
   summed = NEW_ARRAY(Site*);
   young = NEW_ARRAY(YoungWords);
   samples = NEW_ARRAY(TracedSample);
   sites_init();
   heap_listener->begin(heap->why_no_lines);
   survey_init(&heap->surveyed);
   return True;
}
