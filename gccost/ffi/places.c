// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/places.h"

#include "base/pair_table.h"
#include "engine/stacks/backtrace.h"
#include "heap/sites.h"
#include "runtimes/stub_calls.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_options.h"

enum { DEEPEST = 64 };

// From the innermost frame outward, a walk passes library code, then the user's code that works for
// one stub, and then that stub's callers.
typedef enum { IN_LIBRARY, IN_STUB, IN_CALLERS } Progress;

typedef struct {
   Place* place;
   Progress progress;
   UInt n_callers;  // in the place's key
   Addr* addresses; // of the whole stack; NULL if only the key is wanted
   UInt length, limit;
   UInt own_length;  // of the addresses, those up to the stub's
   const Spot* spot; // within the call that has returned, or NULL
} Walk;

static VgHashTable* places;
static Place* recent_places[256]; // by key

ALWAYS_INLINE void add(Walk* walk, Function* function, Addr address, Position position)
{
   Place* place = walk->place;
   if (walk->progress == IN_LIBRARY) {
      if (function->is_library)
         return;
      walk->progress = IN_STUB;
      place->innermost = address;
   }
   if (walk->addresses && address && walk->length < walk->limit)
      walk->addresses[walk->length++] = address;
   if (walk->progress == IN_STUB && !function->is_library) {
      place->function = function;
      place->position = position;
      place->path[0] = address;
      walk->own_length = walk->length;
   } else if (walk->progress == IN_CALLERS && address && walk->n_callers < PLACE_PATH_LENGTH - 1) {
      place->path[++walk->n_callers] = address;
   }
}

// A finaliser, or a custom block's `compare`, has helpers as a stub does, though in another role.
ALWAYS_INLINE Bool calls_helper(const Edge* edge)
{
   return edge->role != ROLE_PROGRAM &&
          (edge->outer_role == ROLE_FOREIGN || edge->outer_role == edge->role);
}

// `outer` is the user_spot of the caller's frame. Glue's frame has the same spot as the one that it
// passed control to.
ALWAYS_INLINE void add_caller(Walk* walk, const Edge* edge, Spot* outer)
{
   if (edge->callee->glue != GLUE_NONE)
      return;
   if (walk->progress == IN_STUB && !calls_helper(edge)) {
      walk->progress = IN_CALLERS;
      walk->place->caller = edge->role == ROLE_FOREIGN ? stub_calling_spot(edge, outer) : NULL;
   }
   const Spot* spot = edge->spot;
   Addr address = spot->address ? spot->address + spot->size - 1
                  : spot->function == function_root()
                     ? 0
                     : spot->function->linked.start + spot->function->binary->bias;
   add(walk, spot->function, address, spot->position);
}

// The shadow stack crosses between C and OCaml's fibers, which Valgrind's unwinder cannot.
ALWAYS_INLINE void walk_stack(Walk* walk, const Edge* returned, const Instruction* instruction)
{
   enum { MOST_FRAMES = 256 };
   if (instruction)
      add(walk, frame_innermost().edge->callee, instruction->address, instruction->position);
   if (returned) {
      if (walk->spot)
         add(walk, returned->callee, walk->spot->address + walk->spot->size - 1,
             walk->spot->position);
      else
         add(walk, returned->callee, returned->target, returned->callee->position);
      add_caller(walk, returned, stack_user_spot());
   }
   UInt budget = MOST_FRAMES;
   for (const Segment* segment = segment_running(); segment; segment = segment_caller(segment)) {
      FOR_EACH_FRAME (frame, segment) {
         if (walk->n_callers == PLACE_PATH_LENGTH - 1 && walk->length == walk->limit)
            return;
         if (budget-- > 0) {
            add_caller(walk, frame.edge, frame_at(segment, frame.depth - 1).user_spot);
            continue;
         }
         // The stub is beyond a deep recursion in C.
         if (walk->progress == IN_STUB && frame.edge->role == ROLE_FOREIGN &&
             stub_call_current().stub) {
            walk->place->function = function_with_id(stub_call_current().stub->id);
            walk->place->position = walk->place->function->position;
         }
         return;
      }
   }
}

Bool places_share_path(const Place* a, const Place* b)
{
   UWord difference =
      ((UWord)a->function ^ (UWord)b->function) | ((UWord)a->caller ^ (UWord)b->caller);
   for (UInt i = 0; i < PLACE_PATH_LENGTH; i++)
      difference |= a->path[i] ^ b->path[i];
   return difference == 0;
}

static inline Word place_differs(const void* a, const void* b)
{
   const Place *x = a, *y = b;
   return x->innermost != y->innermost || !places_share_path(x, y);
}

ALWAYS_INLINE const Place* find_place(const Edge* returned, const Instruction* instruction,
                                      const Spot* spot)
{
   if (!places)
      places = VG_(HT_construct)("gccost.places");
   Place query = {.function = function_root(), .position = {UNKNOWN_FILE, 0}};
   Walk walk = {&query, .spot = spot};
   walk_stack(&walk, returned, instruction);
   for (UInt i = 0; i < PLACE_PATH_LENGTH; i++)
      query.path_hash = query.path_hash * 31 + query.path[i];
   query.key = query.path_hash * 31 + query.innermost;
   Place** recent = &recent_places[query.key % COUNT_OF(recent_places)];
   if (*recent && !place_differs(*recent, &query))
      return *recent;
   Place* place = *recent = VG_(HT_gen_lookup)(places, &query, place_differs);
   if (place)
      return place;

   Addr addresses[DEEPEST] = {0};
   place = NEW(Place);
   *place = query;
   walk = (Walk){place, .addresses = addresses, .spot = spot,
                 .limit = VG_MIN((UInt)VG_(clo_backtrace_size), DEEPEST)};
   walk_stack(&walk, returned, instruction);
   place->calls = VG_(make_ExeContext_from_StackTrace)(addresses, VG_MAX(walk.length, 1));
   place->own_calls = VG_(make_ExeContext_from_StackTrace)(addresses, VG_MAX(walk.own_length, 1));
   VG_(HT_add_node)(places, place);
   return place;
}

const Place* place_now(const Edge* returned, const Instruction* instruction)
{
   return find_place(returned, instruction, NULL);
}

const Place* place_in_returned(const Edge* returned, const Spot* spot)
{
   Bool is_within = spot->function == returned->callee && spot->address;
   return find_place(returned, NULL, is_within ? spot : NULL);
}

const Place* place_of_call(const Edge* edge)
{
   static PairTable by_edge;
   Place* place = (Place*)pair_table_find(&by_edge, edge, NULL);
   if (place)
      return place;
   const Spot* spot = edge->spot;
   Addr addresses[] = {edge->target, spot->address + spot->size - 1};
   place = NEW(Place);
   *place = (Place){.function = spot->function, .position = spot->position};
   place->calls = place->own_calls =
      VG_(make_ExeContext_from_StackTrace)(addresses, spot->address ? 2 : 1);
   pair_table_add(&by_edge, (Pair){edge, NULL, (UWord)place});
   return place;
}
