// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/fiber.h"

#include "pub_tool_hashtable.h"

static const FiberModel* model;
static VgHashTable* fibers; // Segment, by key. A strand's own segment has key 0 and is not here.
static XArray* to_attach;   // UWord: keys, innermost first

void fibers_use_model(const FiberModel* new_model)
{
   model = new_model;
   fibers = VG_(HT_construct)("gccost.fibers");
   to_attach = NEW_ARRAY(UWord);
}

static Segment* fiber_with_key(UWord key)
{
   Segment* fiber = VG_(HT_lookup)(fibers, key);
   if (!fiber) {
      fiber = segment_new();
      fiber->key = key;
      fiber->frames[0].user_spot = stack_user_spot();
      fiber->role = counters.role;
      VG_(HT_add_node)(fibers, fiber);
   }
   return fiber;
}

Range fiber_running_place(void)
{
   return model ? model->running_place() : (Range){0};
}

void fiber_attach_segment(Segment* fiber, const Registers* registers)
{
   fiber->frames[0].edge = stack.top->edge;
   Edge** first = &fiber->frames[1].edge;
   Function* caller = stack.top->edge->callee;
   if (fiber->depth > 0 && (*first)->spot->function != caller && !(*first)->frame.flags &&
       (*first)->target != 0) {
      Spot* spot = code_whole_spot(caller);
      Edge* edge = edge_find(spot, (*first)->target, (*first)->role, registers);
      if (!edge->frame.flags)
         *first = edge;
   }
   fiber->n_contexts = 0;
   stack_attach(fiber);
}

void fiber_follow_switch(const Registers* registers)
{
   enum { MAX_NESTING = 1 << 24 }; // so that a corrupt chain ends
   const Segment* kept = NULL;
   array_clear(to_attach);
   for (UWord key = model->running(registers); key && VG_(sizeXA)(to_attach) < MAX_NESTING;) {
      const Segment* known = VG_(HT_lookup)(fibers, key);
      if (known && known->is_attached) {
         kept = known;
         break;
      }
      UWord parent = model->parent(key);
      if (parent)
         VG_(addToXA)(to_attach, &key);
      key = parent;
   }

   // No effect crosses the C frames of a coroutine.
   while (stack.segment != kept && stack.segment->below && !segment_is_coroutine(stack.segment))
      stack_detach();
   for (Word i = VG_(sizeXA)(to_attach) - 1; i >= 0; i--) {
      Segment* fiber = fiber_with_key(*(UWord*)VG_(indexXA)(to_attach, i));
      if (!fiber->is_attached)
         fiber_attach_segment(fiber, registers);
   }
}

static void move_frames(Segment* segment, Range old_place, Addr distance)
{
   const Frame* top = segment == stack.segment ? stack.top : &segment->frames[segment->depth];
   for (Frame* frame = segment->frames; frame <= top; frame++)
      if (range_contains(old_place, frame->sp))
         frame->sp += distance;
}

void fiber_move_running(UWord new_key, Range old_place, Addr distance)
{
   Segment* segment = stack.segment;
   move_frames(segment, old_place, distance);
   // A coroutine's callback runs on the fiber that its home stack was using.
   if (segment_is_coroutine(segment))
      move_frames(segment = segment->below, old_place, distance);
   if (segment->key) {
      fiber_forget(new_key);
      VG_(HT_remove)(fibers, segment->key);
      segment->key = new_key;
      VG_(HT_add_node)(fibers, segment);
   }
}

const Segment* fiber_detached(UWord key)
{
   const Segment* fiber = VG_(HT_lookup)(fibers, key);
   return fiber && !fiber->is_attached ? fiber : NULL;
}

void fiber_forget(UWord key)
{
   Segment* fiber = VG_(HT_lookup)(fibers, key);
   if (fiber && !fiber->is_attached)
      fiber_free_segment(fiber);
}

void fiber_free_segment(Segment* segment)
{
   if (segment->key)
      VG_(HT_remove)(fibers, segment->key);
   segment_free(segment);
}
