// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/stack.h"

#include "base/observers.h"
#include "engine/costs/partition.h"
#include "engine/costs/switches.h"

Stack stack = {.misses_until_spill = MOST_PACKED_MISSES};

static UInt last_segment_id;
static OBSERVERS(void) phase_observers;

Segment* segment_new(void)
{
   static Edge root_edge;
   root_edge.callee = function_root();
   root_edge.frame.callee_id = function_root()->id;

   Segment* segment = NEW(Segment);
   // Ids need only differ within one chain, so wrapping round does no harm.
   segment->id = ++last_segment_id ? last_segment_id : ++last_segment_id;
   segment->capacity = 8;
   segment->frames = VG_(malloc)("gccost.frames", segment->capacity * sizeof(Frame));
   segment->frames[0] =
      (Frame){.sp = BOTTOM_SP, .edge = &root_edge, .user_spot = code_whole_spot(function_root())};
   return segment;
}

void segment_free(Segment* segment)
{
   tl_assert(!segment->is_attached);
   VG_(free)(segment->frames);
   VG_(free)(segment->activations);
   VG_(free)(segment);
}

static void load(Segment* segment)
{
   stack.segment = segment;
   if (!segment)
      return;
   stack.segment_id = segment->id;
   stack.top = stack.last_watched = segment->frames + segment->depth;
   stack.last_slot = segment->frames + segment->capacity - 1;
   counters_total();
   counters_set_role(segment->role);
}

void stack_observe_phases(void (*observer)(void))
{
   OBSERVE(phase_observers, observer);
}

void stack_change_phase(Role role)
{
   stack_watch();
   counters_total();
   counters_set_role(role);
   NOTIFY(phase_observers);
}

static void save(void)
{
   stack_watch();
   stack.segment->depth = (UInt)(stack.top - stack.segment->frames);
   stack.segment->role = counters.role;
}

void stack_grow(void)
{
   Segment* segment = stack.segment;
   save();
   segment->capacity *= 2;
   segment->frames =
      VG_(realloc)("gccost.frames", segment->frames, segment->capacity * sizeof(Frame));
   load(segment);
}

static void add_activation(Segment* segment, const Frame* frame)
{
   if (UNLIKELY(segment->n_activations == segment->activation_capacity)) {
      segment->activation_capacity = 2 * segment->activation_capacity + 4;
      segment->activations = VG_(realloc)("gccost.activations", segment->activations,
                                          segment->activation_capacity * sizeof(Activation));
   }
   segment->activations[segment->n_activations++].index = (UInt)(frame - segment->frames);
}

void stack_watch_new_frames(void)
{
   const Cost* total = counters_total();
   for (const Frame* frame = stack.last_watched + 1; frame <= stack.top; frame++) {
      if (frame->was_active_in == stack.segment_id)
         continue;
      add_activation(stack.segment, frame);
      frame_stop_plain(frame, N_TICKS);
      if (frame->was_active_in == 0)
         cost_subtract_total(edge_watched_cost(frame->edge), total);
   }
   stack.last_watched = stack.top;
}

void stack_count_miss_slowly(Instruction* instruction, Event miss, Bool misses_last_level)
{
   tallies_make_room(instruction);
   tallies_count_miss(instruction, miss, misses_last_level);
   if (stack.misses_until_spill > 0)
      return;
   stack_watch();
   counters_total();
   edges_spill_misses();
   stack.misses_until_spill = MOST_PACKED_MISSES;
}

void stack_unwatch_top(void)
{
   const Frame* frame = stack.last_watched--;
   if (frame->was_active_in == stack.segment_id)
      return;
   Segment* segment = stack.segment;
   tl_assert(segment->n_activations > 0);
   segment->n_activations--;
   segment->n_contexts = VG_MIN(segment->n_contexts, segment->n_activations);
   if (frame->was_active_in == 0)
      cost_add_total(frame->edge->watched_cost, counters_total());
}

void stack_attach(Segment* segment)
{
   if (stack.segment)
      save();
   segment->below = stack.segment;
   segment->is_attached = True;
   for (UInt i = 1; partition_is_on && i <= segment->depth; i++)
      partition_use_edge(segment->frames[i].edge);
   const Cost* total = counters_total();
   Bool toggles = segment->toggles_counting;
   for (UInt i = 0; i < segment->n_activations; i++) {
      Frame* frame = &segment->frames[segment->activations[i].index];
      UInt* active_in = &functions_active_in[frame->kind.callee_id];
      frame->was_active_in = *active_in;
      *active_in = segment->id;
      if (frame->was_active_in == 0) {
         cost_subtract_total(edge_watched_cost(frame->edge), total);
         toggles ^= frame->edge->toggles_counting;
      }
   }
   if (toggles)
      switches_toggle();
   load(segment);
}

Segment* stack_detach(void)
{
   Segment* segment = stack.segment;
   save();
   const Cost* total = counters_total();
   Bool toggles = segment->toggles_counting;
   for (UInt i = 0; i < segment->n_activations; i++) {
      const Frame* frame = &segment->frames[segment->activations[i].index];
      frame_deactivate(frame);
      if (frame->was_active_in == 0) {
         cost_add_total(frame->edge->watched_cost, total);
         toggles ^= frame->edge->toggles_counting;
      }
   }
   if (toggles)
      switches_toggle();
   segment->is_attached = False;
   load(segment->below);
   return segment;
}

Segment* stack_suspend(void)
{
   Segment* chain = NULL;
   while (stack.segment) {
      Segment* segment = stack_detach();
      segment->is_attached = True; // to its strand, still
      segment->below = chain;
      chain = segment;
   }
   return chain;
}

void stack_resume(Segment* chain)
{
   while (chain) {
      Segment* segment = chain;
      chain = segment->below;
      stack_attach(segment);
   }
}

Bool stack_is_sound(void)
{
   const Segment* segment = stack.segment;
   return !segment || (segment->is_attached && segment->id == stack.segment_id &&
                       segment->frames <= stack.last_watched && stack.last_watched <= stack.top &&
                       stack.top <= stack.last_slot && segment->frames[0].sp == BOTTOM_SP &&
                       segment->n_contexts <= segment->n_activations &&
                       segment->n_activations <= stack.last_watched - segment->frames);
}
