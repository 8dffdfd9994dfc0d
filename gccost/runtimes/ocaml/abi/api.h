// SPDX-License-Identifier: GPL-2.0-or-later
// What the functions of OCaml's C API do, as far as the analyses need to know.
#ifndef GCCOST_OCAML_API_H
#define GCCOST_OCAML_API_H

#include "base/support.h"

enum {
   API_NEEDS_LOCK = 1 << 0,  // it is an error to call it with the runtime released
   API_MAY_COLLECT = 1 << 1, // values that are not roots are invalid afterwards
   API_RAISES = 1 << 2,      // and does nothing else
   API_RELEASES_LOCK = 1 << 3,
   API_ACQUIRES_LOCK = 1 << 4,
   API_TAKES_FIELD = 1 << 5,  // it stores its second argument in the field at its first
   API_MAKES_BLOCK = 1 << 6,  // of whichever tag it is given, so perhaps Abstract_tag
   API_MAKES_CUSTOM = 1 << 7, // its third argument is the C memory that the block declares...
   API_TAKES_RATIO = 1 << 8,  // ...and its fourth is how much of that is worth one major cycle
   API_ADDS_PLAIN_ROOT = 1 << 9,
   API_ADDS_GENERATIONAL_ROOT = 1 << 10,
   API_REMOVES_ROOT = 1 << 11,
   API_MODIFIES_ROOT = 1 << 12,
   API_ADDS_DEPENDENT_MEMORY = 1 << 13, // its argument is in bytes
   API_REMOVES_DEPENDENT_MEMORY = 1 << 14,
   API_ALLOCATES = 1 << 15,
   API_CALLS_BACK = 1 << 16,
   API_TAKES_VALUES = 1 << 17, // it has `value_arguments`
   API_COPIES_FIRST = 1 << 18, // from the bytes at that argument, after it has allocated
   API_COPIES_SECOND = 1 << 19,
   API_LEAVES_UNFILLED = 1 << 20, // the fields of the block that it makes
   API_IS_FOR_SMALL = 1 << 21,    // its first argument is a size that must fit the minor heap
   API_CHECKS_LOCK = 1 << 22,     // CAMLparam calls it on finding that the lock is not held
   API_TAKES_ARRAY = 1 << 23,     // its third argument is as many values as its second says
   API_SETS_CELL = 1 << 24,       // it stores a value at its second or its third argument
   API_READS_FIELD = 1 << 25,     // before it stores, so the field must already hold a value
   API_READS_TEXT = 1 << 26,      // at its first argument
};

typedef struct {
   const HChar* name;    // may end in *
   UInt value_arguments; // bit N is set if argument N, from 0, is a `value`
   UInt flags;
} ApiFunction;

extern const ApiFunction ocaml_api[]; // ends with an empty row

// Never NULL: for a name that the table lacks, it is a row with no name, arguments or flags.
// Only the runtime's own functions should be looked up, which ocaml_api_of (origin.h) sees to.
const ApiFunction* ocaml_api_named(const HChar* name);

#endif
