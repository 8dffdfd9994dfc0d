// SPDX-License-Identifier: GPL-2.0-or-later
// What a runtime and the FFI audit tell each other, in terms that fit any runtime.
#ifndef GCCOST_STUB_EVENTS_H
#define GCCOST_STUB_EVENTS_H

#include "heap/sites.h"
#include "runtimes/ffi_rule.h"
#include "runtimes/stub_calls.h"

typedef enum {
   DECLARES_UNKNOWN, // the value was made by an earlier call
   DECLARES_BYTES,
   DECLARES_RATIO,
} Declaration;

// What a stub tells the collector of the C memory behind one value: its size, or a share of a
// cycle.
typedef struct {
   ULong bytes;
   double cycles;
   Bool is_separate; // from the value's allocation, as with caml_alloc_dependent_memory
   Bool is_first;    // for that value
} Declared;

typedef enum {
   FREED_BY_HAND,      // the runtime knows of no finaliser
   FREED_BY_FINALISER, // of the carrier
   FREED_BY_RUNTIME,   // which counts references of its own
} Release;

// What the C memory behind a carrier is an array of, where the runtime says.
typedef enum { ELEMENTS_UNKNOWN, ELEMENTS_BYTES, ELEMENTS_INTEGERS, ELEMENTS_FLOATS } Elements;

// A managed value that may point to C memory, as a stub leaves it.
typedef struct {
   StubCall call;
   const struct Place* place; // where it was made
   Range contents;            // readable
   Bool is_bare;              // a pointer with nothing round it, or in an integer's wrapping
   Bool is_naked;             // passed off as a managed value
   Release release;
   Declaration declaration;
   ULong declared_bytes;
   const UWord* stale; // what the first n_stale words held before the stub could write them
   UInt n_stale;
   Elements elements;
} Carrier;

// Told of all that a trace of the managed heap and of the stacks comes across.
typedef struct {
   void (*words)(Range range);          // readable, and of unknown meaning
   void (*field)(UWord word);           // a value that is not in the managed heap
   void (*finalisable)(Range contents); // as well as `words`, for a value with a C finaliser
   Bool (*defers_root)(Addr cell);      // leaves a registered root out of the first stage
   Bool is_entering_runtime;            // a stub is, so its values count only if it registered them
} TraceVisitor;

// What the audit looks for: C memory and roots that were lost, and breaches of the other rules.
typedef enum { CHECK_LEAKS, CHECK_RULES, N_AUDIT_CHECKS } AuditCheck;

// One time that a rule was broken.
typedef struct {
   const FfiRule* rule;
   UInt detail; // an index in the rule's `details`
   const struct Place* place;
   const struct Place* other; // as the rule's `other_place` says, or NULL
   Bool is_warning;           // it could not have gone wrong with these values
} Violation;

typedef struct {
   // The check is not made, or not in full, for the rest of the run. `why` is a clause for people,
   // such as "the runtime has no caml_global_roots", and must stay valid. The first one is kept.
   void (*give_up)(AuditCheck check, const HChar* why);

   // The edge is a call from managed code to a stub. One in library code, as in Bigarray.create,
   // has no one caller: that is NULL, and `library_call` tells of each call.
   void (*stub_edge)(const Edge* edge, const Site* caller);
   void (*library_call)(const Function* stub, const Site* caller);
   void (*stub_exists)(const Function* stub); // one of the user's, which may never run
   void (*call_ends)(const Edge* returned);   // after its carriers, if stub_listener_wants_end
   void (*declared)(const Function* stub, Declared declared);
   void (*copied)(const Function* stub, ULong into_heap, ULong out_of_heap);

   // The user's innermost code, now. `returned` is a call whose frame has just ended, and
   // `instruction` is in the running function; either may be NULL.
   const struct Place* (*place)(const Edge* returned, const Instruction* instruction);
   const struct Place* (*place_of_call)(const Edge* edge); // with none of its callers

   // Whether the call has made a C block that is live and has not crossed.
   Bool (*has_loose_blocks)(StubCall call);
   // Returns whether the carrier turned out to hold C memory.
   Bool (*carrier)(const Carrier* carrier);
   // Follows each batch of carriers, before the program goes on.
   void (*carriers_end)(StubCall call, ULong instructions_in_call);

   // `collection` differs from one minor collection, or one major cycle, to the next.
   void (*finaliser_begins)(Range contents, Bool is_minor, ULong collection);
   void (*finaliser_ends)(void);

   // The managed heap is about to be unfit to trace: for a while, or for good if it is to be freed.
   // Leaks are looked for now, in case the program ends meanwhile. These calls nest.
   void (*heap_closes)(Bool is_for_good);
   void (*heap_opens)(void);

   // The runtime tells its own C memory from the program's, and reports the values that own that.
   void (*owners_are_seen)(void);

   // A stub has put what may be a C pointer in managed memory.
   void (*handed_on)(Addr pointer);

   // C code has passed this word to the runtime, or stored it in the runtime's C memory. Returns
   // whether it may point into a C block.
   Bool (*given)(Addr pointer);
   // That given pointer is to a table of operations. `change` is 1 when a value is made with it,
   // and -1 when such a value's finaliser has run.
   void (*awaited)(Addr pointer, Int change);

   // A stub's access starts in memory that the audit has marked (stub_watch.h). `instruction` is
   // NULL for a system call.
   void (*watched_access)(Addr address, Bool is_write, const Instruction* instruction);

   // The running stub is entering a call that may collect, and has not registered the value with
   // these contents and a finaliser. If this returns True, the stub's end must be told of too.
   Bool (*owner_is_unheld)(Range contents, const Edge* may_collect);
   void (*owners_are_held)(void);

   void (*broken)(Violation violation);
} StubListener;

// NULL unless the FFI is audited. A runtime does no work for a listener that is not there.
extern const StubListener* stub_listener;
extern Bool stub_listener_wants_end;

// What a call of an allocator was for.
typedef enum {
   FOR_PROGRAM,
   FOR_TABLE, // that C code has had the runtime make or grow, and that either of them may hold
   FOR_RUNTIME,
   FOR_COLLECTOR, // or for anything else in the runtime that keeps no C block alive
} AllocationUse;

typedef struct {
   const FfiRule* naked_pointer_rule; // NULL where a bare C pointer is a proper value
   Bool sees_heap;                    // if not, there is no tracing, and no count of bytes copied
   Bool tells_of_stubs;               // by `stub_exists` and `call_ends`
   // Tells of the carriers in calls that have not returned.
   void (*flush)(void);
   AllocationUse (*allocation_use)(const Edge* returned);

   // These three are needed only if some blocks are FOR_RUNTIME. The variables are those that have
   // been retired (binary.h), and C code can name the exported ones.
   Bool (*is_in_heap)(Addr address);
   void (*visit_own_variables)(void (*visit)(UWord contents, Bool is_exported));
   Bool (*has_finaliser)(Addr operations); // now, as the program may change that

   // A trace starts from the runtime's roots. There is none while the heap is closed.
   Bool (*trace)(const TraceVisitor* visitor);
   // Why the last trace failed: a clause, as for `give_up`. Optional, and may return NULL.
   const HChar* (*why_trace_failed)(void);
   void (*trace_from_root)(Addr cell);
   void (*trace_finalisable)(void); // from values that have a finaliser in managed code

   void (*trace_from_data)(Range words); // live C memory may hold unregistered roots; optional
} StubControl;

// NULL until a runtime can tell of foreign calls.
extern const StubControl* stub_control;

#endif
