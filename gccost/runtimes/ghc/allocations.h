// SPDX-License-Identifier: GPL-2.0-or-later
// Notes each object that the program makes. The nursery cannot be read by its headers afterwards,
// since an evaluated thunk is overwritten by a shorter object.
#ifndef GCCOST_GHC_ALLOCATIONS_H
#define GCCOST_GHC_ALLOCATIONS_H

#include "heap/sites.h"

void ghc_allocations_init(Binary* runtime);

typedef struct {
   Addr address;
   Site* site;
   UWord words;
   Bool is_counted;
} NewObject;

// In the order of allocation. Objects may have been copied, but no block has been freed.
void ghc_allocations_visit(void (*visit)(NewObject object));
void ghc_allocations_clear(void);
Bool ghc_has_allocated(void);

#endif
