// SPDX-License-Identifier: GPL-2.0-or-later
// A site is a line of the user's code that makes work for the collector.
#ifndef GCCOST_HEAP_SITES_H
#define GCCOST_HEAP_SITES_H

#include "engine/stacks/context.h"
#include "engine/symbols/naming.h"
#include "heap/traits.h"
#include "heap/work.h"

// A spot, and the calls that led to its function.
typedef struct {
   Spot* spot;
   const Context* context;
} Culprit;

typedef struct Site {
   struct Site* next_in_table;
   UWord key;
   UInt id; // dense; 0 stands for no owner
   Function* function;
   const HChar* name; // NULL unless it differs from the function's, as when that inlined it
   Position position;
   Culprit first;        // as first seen
   const Function* stub; // its function, if that is a stub

   Moment last_allocated;
   Moment last_promoted;  // of the last of its records, or 0 if that is not followed
   Bool is_always_listed; // in the profile, even with no words, because a holder names it

   Bool is_stack;                       // it stands for the stacks that a runtime keeps in its heap
   Bool makes_arrays, makes_ephemerons; // where a block itself does not show that

   // For survivors.c, during one collection.
   ULong traced_words[2]; // that it has worked on: the promoted, and the direct
   Bool has_sums;

   // For the runtime, while it sums one minor heap. The last of these lie beside the first of the
   // traits, since each block adds to both.
   ULong uncounted_young_words, uncounted_promoted_words, promoted_words, young_words;
   Traits traits;
} Site;

// What is kept in Spot.data. ocamlopt makes `Some (x, y)` with one allocation of two blocks, and
// each may come from a line of its own, so the spots of the later blocks are chained to the first.
typedef struct {
   Site* site;
   Spot* next_block;
   Spot* inlined_call; // if its code was inlined, stands for the call that it took the place of
   UInt words;         // of its block, or 0 if it is a call
} SpotData;

ALWAYS_INLINE SpotData* spot_data(Spot* spot)
{
   STATIC_ASSERT(sizeof(SpotData) <= sizeof spot->data);
   return (SpotData*)spot->data;
}

// NULL until one is assigned.
ALWAYS_INLINE Site* spot_site(const Spot* spot)
{
   return ((const SpotData*)spot->data)->site;
}

ALWAYS_INLINE Spot* spot_next_block(const Spot* spot)
{
   return ((const SpotData*)spot->data)->next_block;
}

// Makes a spot for the next block of the same allocation. `spot` has its site.
Spot* spot_add_next_block(Spot* spot, Position position);
Spot* spot_add_inlined_call(Spot* spot, Position position);

void sites_init(void);

// Gives `spot` the site with this name and position. `name` is copied.
void site_assign(Spot* spot, const HChar* name, Position position, const Context* context);

// Makes a spot, with a site of this name, for blocks that no code of the program's has made.
Spot* spot_new_outside_code(const HChar* name);

UInt site_count(void);
Site* site_with_id(UInt id);

// `names` is by function id.
const HChar* site_name(const Site* site, const Name* names);

// The user's call that leads to this call of a stub. `outer` is the user_spot of the caller's
// frame.
ALWAYS_INLINE Spot* stub_calling_spot(const Edge* edge, Spot* outer)
{
   return edge->spot->function->is_library ? outer : edge->spot;
}

// The current context, less the library code and a stub's helpers at its end.
const Context* site_context_now(void);

// Modules whose allocations are charged to their callers, besides the standard library.
void sites_add_library(const HChar* name);
Bool site_name_is_in_library(const HChar* readable_name);

#endif
