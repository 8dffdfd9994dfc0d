// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/places.h"

#include "engine/stacks/backtrace.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_options.h"

enum { DEEPEST = 64 };

typedef struct {
   Addr* addresses;
   UInt length, limit;
   Function* function; // NULL while the walk is still in library code
   Position position;
} Walk;

static VgHashTable* places;
static Place* recent_places[256]; // by key

ALWAYS_INLINE void add(Walk* walk, Function* function, Addr address, Position position)
{
   if (!walk->function && !function->is_library) {
      walk->function = function;
      walk->position = position;
   }
   if (walk->function && address && walk->length < walk->limit)
      walk->addresses[walk->length++] = address;
}

// Glue's frame has the same spot as the one that it passed control to.
ALWAYS_INLINE void add_caller(Walk* walk, const Edge* edge)
{
   const Spot* spot = edge->spot;
   Addr address = spot->address ? spot->address + spot->size - 1
                  : spot->function == function_root()
                     ? 0
                     : spot->function->linked.start + spot->function->binary->bias;
   if (edge->callee->glue == GLUE_NONE)
      add(walk, spot->function, address, spot->position);
}

// The shadow stack crosses between C and OCaml's fibers, which Valgrind's unwinder cannot.
ALWAYS_INLINE void walk_stack(Walk* walk, const Edge* returned, const Instruction* instruction)
{
   enum { MOST_FRAMES = 256 };
   if (instruction)
      add(walk, frame_innermost().edge->callee, instruction->address, instruction->position);
   if (returned) {
      add(walk, returned->callee, returned->target, returned->callee->position);
      add_caller(walk, returned);
   }
   UInt budget = MOST_FRAMES;
   for (const Segment* segment = segment_running(); segment; segment = segment_caller(segment)) {
      FOR_EACH_FRAME (frame, segment) {
         if (walk->length == walk->limit || budget-- == 0)
            return;
         add_caller(walk, frame.edge);
      }
   }
}

static inline Word place_differs(const void* a, const void* b)
{
   const Place *x = a, *y = b;
   UWord difference = (UWord)x->function ^ (UWord)y->function;
   for (UInt i = 0; i < PLACE_KEY_DEPTH; i++)
      difference |= x->key_addresses[i] ^ y->key_addresses[i];
   return difference != 0;
}

const Place* place_now(const Edge* returned, const Instruction* instruction)
{
   if (!places)
      places = VG_(HT_construct)("gccost.places");
   Place query = {NULL};
   Walk walk = {query.key_addresses, 0, PLACE_KEY_DEPTH};
   walk_stack(&walk, returned, instruction);
   query.function = walk.function ? walk.function : function_root();
   query.position = walk.function ? walk.position : function_root()->position;
   for (UInt i = 0; i < PLACE_KEY_DEPTH; i++)
      query.key = query.key * 31 + query.key_addresses[i];
   Place** recent = &recent_places[query.key % COUNT_OF(recent_places)];
   if (*recent && !place_differs(*recent, &query))
      return *recent;
   Place* place = *recent = VG_(HT_gen_lookup)(places, &query, place_differs);
   if (place)
      return place;

   Addr addresses[DEEPEST] = {0};
   walk = (Walk){addresses, 0, VG_MIN((UInt)VG_(clo_backtrace_size), DEEPEST)};
   walk_stack(&walk, returned, instruction);
   place = NEW(Place);
   *place = query;
   place->calls = VG_(make_ExeContext_from_StackTrace)(addresses, VG_MAX(walk.length, 1));
   VG_(HT_add_node)(places, place);
   return place;
}
