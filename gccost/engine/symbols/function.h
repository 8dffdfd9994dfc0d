// SPDX-License-Identifier: GPL-2.0-or-later
// Every address belongs to exactly one function. Bounds come from symbols and, where those were
// stripped, from unwinding data, so a stripped program has the same functions without their names.
#ifndef GCCOST_FUNCTION_H
#define GCCOST_FUNCTION_H

#include "engine/stages.h"
#include "engine/symbols/binary.h"
#include "engine/symbols/position.h"

// Glue only passes control on. What it reaches is recorded as called by the glue's own caller;
// otherwise one stub would join every caller to every callee.
typedef enum __attribute__((packed)) {
   GLUE_NONE,
   GLUE_JUMPS, // passes control by a jump; any calls are its own business
   GLUE_CALLS  // passes control by a jump or a call
} Glue;

typedef struct Function {
   // Observers may set these seven.
   Glue glue;
   Bool is_library;        // works for its first caller that is not; the default
   Bool switches_stack;    // see fiber.h
   Bool spins_for_threads; // wherever it has a spin's hint; see turns.h
   Bool passes_no_flags;   // of the processor, to its callees or its caller; see arch/pruning.h
   Bool is_retried;        // a thread may spin by calling it; see turns.h
   const struct JumpHelpers* jumps; // NULL unless its jumps are not tail calls; see transfer.h

   Bool is_always_listed; // in snapshots, even with no cost, because records name it
   Bool is_plt;
   UInt id; // dense, from 0
   Binary* binary;
   Range linked;
   const Symbol* symbol;  // the best of its aliases, or NULL
   const Symbol* aliases; // the first symbol that is not before it
   const HChar* name;     // not yet readable or unique (naming.h); NULL if nothing names it
   Position position;
   const HChar* definition; // its name with those of the functions around it, if an observer knows

   // What has been recorded in it.
   struct Run* runs;
   struct Spot *spots, *whole_spot;
} Function;

// By a function's id: that of the stack segment with its innermost frame, or 0 if it has no frame.
// Every call reads this, so it is kept dense.
enum { FUNCTION_ID_BITS = 24 };
extern UInt functions_active_in[1 << FUNCTION_ID_BITS];

ALWAYS_INLINE UInt function_active_in(const Function* function)
{
   return functions_active_in[function->id];
}

// A function where it is loaded.
typedef struct {
   Function* function;
   Range range;
} Placement;

typedef void (*FunctionObserver)(Function* function);

void functions_init(void);

// Observers see a function once, before any of its code is translated.
void functions_observe(Stage stage, FunctionObserver observer);

Placement function_at(Addr address);
Bool function_starts_at(Addr address);

// A fragment is a few instructions just outside the bounds of the function that they are part of.
// Within one, the placement covers both.
typedef enum { FRAGMENT_OF_PREVIOUS = -1, FRAGMENT_NONE, FRAGMENT_OF_NEXT } Fragment;
void functions_join_fragments(Fragment (*recognise)(Range code));

// The caller of each thread's and each signal handler's first function.
Function* function_root(void);

// A function of a language that the binary interprets. It has no code, and only late costs.
Function* function_new_interpreted(Binary* interpreter, const HChar* name, Position position);

UInt function_count(void);
Function* function_with_id(UInt id);

// The best name among the symbols that start a function at a linked address, or NULL.
const Symbol* function_symbol_at(const Binary* binary, Addr linked);

#define FOR_EACH_ALIAS(alias, function)                                                            \
   for (const Symbol* alias = (function)->aliases;                                                 \
        alias != binary_symbols_end((function)->binary) &&                                         \
        alias->address == (function)->linked.start;                                                \
        alias++)

Bool function_is_named(const Function* function, const HChar* name);

#endif
