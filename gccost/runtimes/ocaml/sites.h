// SPDX-License-Identifier: GPL-2.0-or-later
// Decides which code is the user's, and names its sites from the frame table.
#ifndef GCCOST_OCAML_SITES_H
#define GCCOST_OCAML_SITES_H

#include "engine/stacks/backtrace.h"
#include "heap/sites.h"
#include "runtimes/ocaml/abi/frametable.h"

void ocaml_sites_init(void);

// The spot of an inline allocation's first block, chained to those of the others.
Spot* ocaml_allocation_spot(Placement place, Addr address, const Descriptor* descriptor);

// Gives the spot of a call its site, if it has none yet.
void ocaml_resolve_spot(Spot* spot, const Context* context);

ALWAYS_INLINE Site* ocaml_site_of(Spot* spot)
{
   if (UNLIKELY(!spot_site(spot)))
      ocaml_resolve_spot(spot, NULL);
   return spot_site(spot);
}

// In a hook on a return: the user's spot that the call was made for.
ALWAYS_INLINE Spot* ocaml_spot_of_returned(const Edge* edge)
{
   return edge->user_spot ? edge->user_spot : stack_user_spot();
}

// The user's code that the running library code works for.
Culprit ocaml_culprit_now(void);

#endif
