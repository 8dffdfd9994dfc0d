// SPDX-License-Identifier: GPL-2.0-or-later
// Readable names that tell every function from every other.
//
// Where several functions of an object read the same, the later ones end in #2, #3 and so on. They
// are numbered over the whole symbol table, so a name does not depend on what else happened to run.
#ifndef GCCOST_NAMING_H
#define GCCOST_NAMING_H

#include "engine/function.h"

// Returns a new string, or NULL for a symbol that it does not know.
typedef HChar* (*NameDecoder)(const HChar* symbol);

// The length of a name without a compiler's suffix for a copy, such as ".constprop.0".
SizeT name_length_without_clone(const HChar* name);

// Fills names[id] with a new string for each function whose `wanted[id]` is set.
void names_assign(HChar** names, const Bool* wanted, NameDecoder decode);

#endif
