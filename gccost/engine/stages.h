// SPDX-License-Identifier: GPL-2.0-or-later
// The order in which observers and hooks run. It comes from the stage that each names, and never
// from the order in which they were added, so those that share a stage must be independent.
#ifndef GCCOST_STAGES_H
#define GCCOST_STAGES_H

// Observers see each new function, and each new edge, once. A stage may read what earlier ones set.
typedef enum {
   STAGE_DESCRIPTION, // roles from a runtime description or --gc-fn
   STAGE_ORIGIN,      // a module's corrections: whose code it is, glue, the roles of stubs
   STAGE_REFINE,      // what follows from the origin, such as whether it is the user's code
   STAGE_READ,        // changes none of that; most observers only add hooks
   N_STAGES
} Stage;

// An edge's hooks nest: they run down this list on entry, and back up it on return. So a hook finds
// the earlier stages begun when the call begins, and not yet ended when it ends.
typedef enum {
   HOOK_CONTROL,   // the user's dumps and toggles, which must cover all that the call does
   HOOK_SURVEY,    // walks of the heap, once every other stage has seen a collection end
   HOOK_IMPORT,    // a stub that may itself be malloc, and so must see its block on return
   HOOK_COUNT,     // counts of collections
   HOOK_ROLE,      // changes of role that no edge can fix in advance
   HOOK_ALLOCATOR, // the blocks of the C heap
   HOOK_STATE,     // the runtime's stacks, heaps and lock, which later stages ask about
   HOOK_RULE,      // FFI rules. A callback's arguments are checked while the stub is still current
   HOOK_STUB,      // calls of stubs, callbacks, and the values that cross
   HOOK_HEAP,      // allocations, roots and requests for collections
   HOOK_METER,     // divides the collector's work, by what the other stages have noted
   N_HOOK_STAGES
} HookStage;

#endif
