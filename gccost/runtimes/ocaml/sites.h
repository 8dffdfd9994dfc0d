// SPDX-License-Identifier: GPL-2.0-or-later
// Decides which code is the user's, and names its sites from the frame table.
#ifndef GCCOST_OCAML_SITES_H
#define GCCOST_OCAML_SITES_H

#include "heap/sites.h"
#include "runtimes/ocaml/abi/frametable.h"

void ocaml_sites_init(void);

// The site of an inline allocation's first block, chained to those of the others.
Site* ocaml_allocation_site(Placement place, Addr address, const Descriptor* descriptor);

// Gives a call site its source, if it has none yet.
void ocaml_resolve_site(Site* site, const Context* context);

ALWAYS_INLINE Source* ocaml_source_of(Site* site)
{
   if (UNLIKELY(!site->source))
      ocaml_resolve_site(site, NULL);
   return site->source;
}

// The user's code that the running library code works for.
Culprit ocaml_culprit_now(void);

#endif
