// SPDX-License-Identifier: GPL-2.0-or-later
// A site of Haskell code is a top-level function, what it makes, and its line if that is known:
// "Main.insert [Node]" or "Main.insert [thunk]".
#ifndef GCCOST_GHC_SITES_H
#define GCCOST_GHC_SITES_H

#include "engine/stacks/edge.h"
#include "heap/sites.h"
#include "runtimes/ghc/closures.h"

void ghc_sites_init(void);

// A site is made as its code is translated, which may be before the call graph has its function.
void ghc_site_find_context(Site* site);

// For the instruction that stores an object's first word.
Site* ghc_site_of_allocation(Placement place, Addr instruction, Addr info, ClosureType type);

// For what the runtime allocates, such as an array. `resumption` is where Haskell code will go on.
Site* ghc_site_of_primitive(const Edge* call, Addr resumption);

// For a call of the runtime that asks for a collection. It has a site.
Spot* ghc_spot_of_request(const Edge* call);

#endif
