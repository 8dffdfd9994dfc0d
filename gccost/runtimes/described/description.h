// SPDX-License-Identifier: GPL-2.0-or-later
// A runtime description: how to recognise a collector, and what opens which role.
// docs/descriptions.md gives the format.
#ifndef GCCOST_DESCRIPTION_H
#define GCCOST_DESCRIPTION_H

#include "engine/costs/role.h"
#include "runtimes/collection.h"

enum { DESCRIPTION_FORMAT = 1, MAX_DESCRIPTION_SIZE = 1 << 16, N_GENERATIONS = 16 };

typedef enum {
   RULE_NONE,
   RULE_PHASE,      // opens a phase
   RULE_INNER,      // opens a phase, if the collector is already running
   RULE_PART,       // opens a part of the mutator, unless the collector is running
   RULE_RESUME,     // returns to the program, from any role
   RULE_COUNT,      // each call is a collection
   RULE_COUNTER,    // a variable in which the runtime counts collections
   RULE_WORKER,     // waits, and its calls help with whichever phase is under way
   RULE_FLAT,       // lies in the driver of code that only jumps (engine/stacks/flat.h)
   RULE_BACKGROUND, // works beside the program, and so makes no pauses
} RuleKind;

typedef struct {
   RuleKind kind;
   Role role;
   Collection collection;
   const HChar* symbol;
   UInt line;
} Rule;

typedef struct {
   enum { OPERAND_NONE, OPERAND_ARGUMENT, OPERAND_STORED, OPERAND_VARIABLE } kind;
   UInt argument; // from 0
   const HChar* variable;
} Operand;

typedef enum { ON_CALL, ON_PROBE, ON_STORE } ReactionKind;

// An event, a test, and what to do. Of the reactions for one event, the first that passes applies.
typedef struct {
   ReactionKind kind;
   UInt line;
   const HChar* subject;  // a function, a probe or a variable
   const HChar* field;    // of the variable: a number, the name of an accessor, or NULL
   const HChar* callers;  // with commas between; NULL for any
   const HChar* versions; // likewise

   Operand tested;
   HChar relation; // '=', '!', '<' or '>'
   Long number;

   Role role;   // N_ROLES to leave it
   UInt counts; // a bit for each Collection
   Operand generation;
} Reaction;

// A way to tell a version or a mode. The first that finds its symbol or text applies.
typedef struct {
   enum { BY_SYMBOL, BY_BYTES, BY_TEXT } kind;
   const HChar* label;  // BY_SYMBOL: the answer, or "?" for none
   const HChar* sought; // a symbol, or the text that the version follows
   Long major, minor;   // BY_BYTES: offsets in the symbol
} Variant;

// Symbols of which the collector cannot be measured without one.
typedef struct {
   const HChar* choices;   // with commas between
   const HChar* condition; // a symbol that only the builds concerned have, or NULL
} Need;

typedef struct {
   const HChar *name, *title;
   XArray* required;         // const HChar*: symbols that one binary must have
   XArray* needs;            // Need
   XArray* stripped;         // const HChar*: those that it has even when it is stripped
   XArray *versions, *modes; // Variant
   XArray* rules;            // Rule
   XArray* reactions;        // Reaction
   XArray* notes;            // const HChar*
   const HChar* signature;   // text by which to know a program without symbols, or NULL
   const HChar* remedy;      // for a stripped runtime, or NULL
   const HChar* uncounted;   // for a measured one whose collections are not counted, or NULL
   Bool exported_only;
   HChar* text; // what the strings point into
} Description;

static inline Bool reaction_opens_phase(const Reaction* reaction)
{
   return reaction->role != N_ROLES && role_is_phase(reaction->role);
}

// Whether `test` holds for any word of a list such as "5.3,5.4".
Bool description_list_has(const HChar* list, Bool (*test)(const void* subject, const HChar* word),
                          const void* subject);

// Returns NULL, or a new string that says what is wrong and on which line.
// Either way the description must be released.
HChar* description_parse(Description* description, const HChar* text, SizeT size);
void description_release(Description* description);

#endif
