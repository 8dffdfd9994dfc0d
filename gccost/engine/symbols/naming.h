// SPDX-License-Identifier: GPL-2.0-or-later
// Readable names that tell every function from every other.
//
// Functions of one binary that read the same are namesakes, numbered from 1 by address. The numbers
// cover the whole symbol table, so they are the same in every run. A name shows its number, as in
// "loop#2", only where a namesake also ran.
#ifndef GCCOST_NAMING_H
#define GCCOST_NAMING_H

#include "engine/symbols/function.h"

// Returns a new string, or NULL for a symbol that it does not know.
typedef HChar* (*NameDecoder)(const HChar* symbol);

// The length of a name without a compiler's suffix for a copy, such as ".constprop.0".
SizeT name_length_without_clone(const HChar* name);

typedef struct {
   HChar* text;         // a new string
   UInt hidden_ordinal; // the number that the text leaves out, or 0
} Name;

// Fills names[id] for each function whose wanted[id] is set.
void names_assign(Name* names, const Bool* wanted, NameDecoder decode);

#endif
