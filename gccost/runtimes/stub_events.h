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
} TraceVisitor;

// What the audit looks for: C memory and roots that were lost, and breaches of the other rules.
typedef enum { CHECK_LEAKS, CHECK_RULES, N_AUDIT_CHECKS } AuditCheck;

typedef struct {
   // The check is not made, or not in full, for the rest of the run. `why` is a clause for people,
   // such as "the runtime has no caml_global_roots", and must stay valid. The first one is kept.
   void (*give_up)(AuditCheck check, const HChar* why);

   // The edge is a call from managed code to a stub. One in library code, as in Bigarray.create,
   // has no one caller: that is NULL, and `library_call` tells of each call.
   void (*stub_edge)(const Edge* edge, const Site* caller);
   void (*library_call)(const Function* stub, const Site* caller);
   void (*declared)(const Function* stub, Declared declared);
   void (*copied)(const Function* stub, ULong into_heap, ULong out_of_heap);

   // The user's innermost code, now. `returned` is a call whose frame has just ended, and
   // `instruction` is in the running function; either may be NULL.
   const struct Place* (*place)(const Edge* returned, const Instruction* instruction);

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

   // The rule has been broken, in the way that `detail` indexes among its `details`.
   void (*broken)(const FfiRule* rule, UInt detail, const struct Place* place);
   // The runtime tells its own C memory from the program's, and reports the values that own that.
   void (*owners_are_seen)(void);
} StubListener;

// NULL unless the FFI is audited. A runtime does no work for a listener that is not there.
extern const StubListener* stub_listener;

typedef struct {
   const FfiRule* naked_pointer_rule; // NULL where a bare C pointer is a proper value
   Bool sees_heap;                    // if not, there is no tracing, and no count of bytes copied
   // Tells of the carriers in calls that have not returned.
   void (*flush)(void);
   // Whether this call of an allocator, which has just returned, was for the runtime's own use.
   Bool (*is_own_allocation)(const Edge* edge);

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
