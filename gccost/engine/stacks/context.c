// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/context.h"

#include "engine/costs/partition.h"
#include "engine/stacks/stack.h"

#include "pub_tool_hashtable.h"

static VgHashTable* contexts;

static Word context_differs(const void* a, const void* b)
{
   const Context *x = a, *y = b;
   return x->caller != y->caller || x->edge != y->edge;
}

static const Context* intern(const Context* caller, Edge* edge)
{
   if (!contexts)
      contexts = VG_(HT_construct)("gccost.contexts");
   Context query = {NULL, (UWord)caller * 31 + (UWord)edge, caller, edge};
   Context* context = VG_(HT_gen_lookup)(contexts, &query, context_differs);
   if (!context) {
      context = VG_(perm_malloc)(sizeof(Context), sizeof(UWord));
      *context = query;
      VG_(HT_add_node)(contexts, context);
   }
   return context;
}

// Brings a segment's contexts up to date, given the context beneath it. Returns the innermost.
static const Context* extend(Segment* segment, const Context* context)
{
   if (segment->n_contexts > 0)
      context = segment->activations[segment->n_contexts - 1].context;
   for (; segment->n_contexts < segment->n_activations; segment->n_contexts++) {
      Activation* activation = &segment->activations[segment->n_contexts];
      const Frame* frame = &segment->frames[activation->index];
      if (frame->was_active_in == 0)
         context = intern(context, frame->edge);
      activation->context = context;
   }
   return context;
}

const Context* context_current(void)
{
   static XArray* pending; // Segment*, innermost first
   if (!pending)
      pending = NEW_ARRAY(Segment*);
   stack_watch();
   for (Segment* segment = stack.segment; segment; segment = segment->below) {
      VG_(addToXA)(pending, &segment);
      if (segment->n_contexts > 0)
         break;
   }
   const Context* context = NULL;
   for (; VG_(sizeXA)(pending) > 0; VG_(dropTailXA)(pending, 1))
      context = extend(*(Segment**)array_last(pending), context);
   return context;
}

void context_charge(const Context* context, Spot* spot, const Cost* cost)
{
   cost_add_columns(code_late_cost(spot), cost, FIRST_LATE_COLUMN, N_COLUMNS, 1);
   if (partition_is_on)
      partition_charge_spot(spot, cost);
   for (; context; context = context->caller)
      cost_add_columns(edge_watched_cost(context->edge), cost, FIRST_LATE_COLUMN, N_COLUMNS, 1);
}
