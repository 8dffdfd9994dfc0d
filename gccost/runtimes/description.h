// SPDX-License-Identifier: GPL-2.0-or-later
// A runtime description: how to recognise a collector, and which functions open which role.
// docs/runtimes.md gives the format.
#ifndef GCCOST_DESCRIPTION_H
#define GCCOST_DESCRIPTION_H

#include "engine/role.h"

enum { DESCRIPTION_FORMAT = 1, MAX_DESCRIPTION_SIZE = 1 << 16 };

typedef enum {
   COLLECTION_MINOR,
   COLLECTION_MAJOR,
   COLLECTION_COMPACTION,
   N_COLLECTIONS
} Collection;

typedef enum {
   RULE_NONE,
   RULE_PHASE,   // opens a phase
   RULE_INNER,   // opens a phase, if the collector is already running
   RULE_PART,    // opens a part of the mutator, unless the collector is running
   RULE_RESUME,  // returns to the program, from any role
   RULE_COUNT,   // each call is a collection
   RULE_COUNTER, // a variable in which the runtime counts collections
} RuleKind;

typedef struct {
   RuleKind kind;
   Role role;
   Collection collection;
   const HChar* symbol;
} Rule;

// A version or a mode, and a symbol that shows it. The first whose symbol exists applies.
typedef struct {
   const HChar *label, *symbol;
} Variant;

typedef struct {
   const HChar *name, *title;
   XArray* required;         // const HChar*: symbols that one object must have
   XArray *versions, *modes; // Variant
   XArray* rules;            // Rule
   Bool exported_only;
   HChar* text; // what the strings point into
} Description;

const HChar* collection_name(Collection collection);

// Returns NULL, or a new string that says what is wrong and on which line.
// Either way the description must be released.
HChar* description_parse(Description* description, const HChar* text, SizeT size);
void description_release(Description* description);

#endif
