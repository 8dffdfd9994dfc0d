// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/context.h"

#include "base/arena.h"
#include "base/pair_table.h"
#include "engine/costs/partition.h"
#include "engine/stacks/backtrace.h"

// How far a recursion is searched from its innermost frame, and how many files are taken from it.
enum { SEARCHED_FRAMES = 32, KEPT_FILES = 3 };

static PairTable contexts; // by the edge's address, plus 1 for a re-entry, and the caller

const Context* context_with_call(const Context* caller, Edge* edge, Bool is_reentry)
{
   const void* call = (const UChar*)edge + is_reentry;
   Context* context = (Context*)pair_table_find(&contexts, call, caller);
   if (!context) {
      context = arena_allocate(sizeof(Context), sizeof(UWord));
      *context = (Context){caller, edge, is_reentry};
      pair_table_add(&contexts, (Pair){call, caller, (UWord)context});
   }
   return context;
}

static const Context* intern(const Context* caller, const Frame* frame)
{
   return context_with_call(caller, frame->edge, frame->was_active_in != 0);
}

UWord context_count(void)
{
   return contexts.count;
}

static Bool is_worth_showing(const Frame* frame)
{
   const Function* caller = frame->edge->spot->function;
   return !caller->is_library && caller != frame->edge->callee && !frame->edge->callee->glue;
}

// A stripped function stands for its own file.
static UWord calling_file(const Frame* frame)
{
   const Function* caller = frame->edge->spot->function;
   return caller->position.file == UNKNOWN_FILE ? (UWord)caller : caller->position.file;
}

// Adds `last`, after some of the re-entries from `first` up to it: the first, which has the line
// of the function before it, and the innermost call from each of the nearest files.
static const Context* extend(const Context* context, const Frame* first, const Frame* last)
{
   const Frame* kept[KEPT_FILES + 1] = {last};
   UInt n_kept = 1;
   for (const Frame* frame = last - 1;
        frame > first && last - frame <= SEARCHED_FRAMES && n_kept <= KEPT_FILES; frame--) {
      Bool is_new = is_worth_showing(frame);
      for (UInt i = 0; is_new && i < n_kept; i++)
         is_new = calling_file(kept[i]) != calling_file(frame);
      if (is_new)
         kept[n_kept++] = frame;
   }
   if (first != last && is_worth_showing(first))
      context = intern(context, first);
   while (n_kept-- > 1)
      context = intern(context, kept[n_kept]);
   Bool calls_itself = last->was_active_in && last->edge->spot->function == last->edge->callee;
   return calls_itself && context && context->edge->callee == last->edge->callee
             ? context
             : intern(context, last);
}

// The context of the frame at `depth`, given the one beneath the segment. Each activation remembers
// its own.
static const Context* context_at(Segment* segment, UInt depth, const Context* context)
{
   Activation* activations = segment->activations;
   UInt n = segment->n_contexts;
   while (n > 0 && activations[n - 1].index > depth)
      n--;
   UInt done = n > 0 ? activations[n - 1].index : 0;
   context = n > 0 ? activations[n - 1].context : context;
   for (; n < segment->n_activations && activations[n].index <= depth; n++) {
      context = extend(context, &segment->frames[done + 1], &segment->frames[activations[n].index]);
      activations[n].context = context;
      done = activations[n].index;
   }
   segment->n_contexts = VG_MAX(segment->n_contexts, n);
   return done < depth ? extend(context, &segment->frames[done + 1], &segment->frames[depth])
                       : context;
}

static const Context* context_in(Segment* top, UInt depth)
{
   static XArray* pending; // Segment*, innermost first
   if (!pending)
      pending = NEW_ARRAY(Segment*);
   for (Segment* segment = top; segment->n_contexts == 0 && segment->below;) {
      segment = segment->below;
      VG_(addToXA)(pending, &segment);
   }
   const Context* context = NULL;
   for (; VG_(sizeXA)(pending) > 0; VG_(dropTailXA)(pending, 1)) {
      Segment* segment = *(Segment**)array_last(pending);
      context = context_at(segment, segment->depth, context);
   }
   return context_at(top, depth, context);
}

const Context* context_current(void)
{
   stack_watch();
   return context_in(stack.segment, segment_depth(stack.segment));
}

// A deep recursion, as in List.map, is passed over in one step.
static UInt depth_without(const Segment* segment, Bool (*is_left_out)(const Edge* edge))
{
   UInt depth = segment_depth(segment), n = segment->n_activations;
   for (UInt steps = 0; depth > 0 && is_left_out(segment->frames[depth].edge); steps++) {
      while (n > 0 && segment->activations[n - 1].index >= depth)
         n--;
      depth = steps < SEARCHED_FRAMES || n == 0 ? depth - 1 : segment->activations[n - 1].index;
   }
   return depth;
}

const Context* context_without(Bool (*is_left_out)(const Edge* edge))
{
   stack_watch();
   for (Segment* segment = stack.segment; segment; segment = segment->below) {
      UInt depth = depth_without(segment, is_left_out);
      if (depth > 0)
         return context_in(segment, depth);
   }
   return NULL;
}

void context_charge(const Context* context, Spot* spot, const Cost* cost)
{
   cost_add_columns(code_late_cost(spot), cost, FIRST_LATE_COLUMN, N_COLUMNS, 1);
   if (partition_is_on)
      partition_charge_spot(spot, cost);
   for (; context; context = context->caller)
      if (!context->is_reentry)
         cost_add_columns(edge_watched_cost(context->edge), cost, FIRST_LATE_COLUMN, N_COLUMNS, 1);
}
