// SPDX-License-Identifier: GPL-2.0-or-later
// Instruments allocation in the minor heap, to tag each block with its spot (minor_heap.h).
#ifndef GCCOST_OCAML_TAGGING_H
#define GCCOST_OCAML_TAGGING_H

#include "heap/paths.h"

// An allocation whose whole context is known.
typedef struct {
   Addr address;
   Path* path;    // of its first block
   double weight; // the words that each of its own stands for
   Moment moment;
} YoungSample;

void ocaml_tagging_init(void);

#endif
