// SPDX-License-Identifier: GPL-2.0-or-later
// MLton's heap, as its state describes it. The old generation is at its start, and the nursery is
// after that. In both, objects lie end to end. A sequence begins with a zero and its length, and
// any other object with its header, which the collector replaces with the address of a copy.
#ifndef GCCOST_MLTON_SPACES_H
#define GCCOST_MLTON_SPACES_H

#include "runtimes/mlton/layout.h"

// struct GC_heap
typedef struct {
   Addr nursery;
   UWord old_bytes, bytes;
   Addr start;
   UWord mapped_bytes;
} MltonSpace;

// Call it once the runtime has made its heap. Returns NULL, or why the heap cannot be read.
const HChar* mlton_spaces_init(void);

extern const MltonSpace *mlton_space, *mlton_spare_space;

// The end of the nursery's objects, as ML code left it when it last called the runtime.
Addr mlton_frontier(void);

enum { MLTON_MARK_BIT = 1U << 31, MLTON_SEQUENCE_PREFIX = 3 * sizeof(UWord) };

typedef struct {
   Addr address; // just after its header
   Addr copy;    // 0 unless it has been copied
   UWord words;  // with its header, and with a stack's unused room
   UInt type;
   Bool is_marked;
} MltonObject;

// The memory of `space` must be readable. These return False if there is no object there.
Bool mlton_object_from(Addr start, Range space, MltonObject* object);
Bool mlton_object_at(Addr address, Range space, MltonObject* object);

// Forgets what it knew of the mappings that copies are in. Call it whenever the program has run.
void mlton_spaces_refresh(void);

#endif
