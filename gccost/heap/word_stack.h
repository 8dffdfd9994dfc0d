// SPDX-License-Identifier: GPL-2.0-or-later
// An array of words that may grow as large as a heap. Its users push and pop for themselves, some
// of them in generated code.
#ifndef GCCOST_HEAP_WORD_STACK_H
#define GCCOST_HEAP_WORD_STACK_H

#include "base/support.h"

// A static one starts with no room.
typedef struct {
   UWord *start, *next, *end;
} WordStack;

// Doubles its room.
void word_stack_grow(WordStack* stack);

#endif
