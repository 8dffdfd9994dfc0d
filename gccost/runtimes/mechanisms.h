// SPDX-License-Identifier: GPL-2.0-or-later
// The collector's settings, and its work that has no phase of its own. A runtime fills this in.
#ifndef GCCOST_MECHANISMS_H
#define GCCOST_MECHANISMS_H

#include "heap/sites.h"

enum { MAX_SETTINGS = 8 };

typedef struct {
   struct {
      const HChar* name; // the runtime's own; NULL after the last
      UWord value;
   } each[MAX_SETTINGS];
   const Site* setter; // NULL unless the program itself chose them
} Settings;

typedef struct {
   // Those that were in force for longest. NULL if the runtime does not tell.
   Settings (*settings)(void);
   const Function* list_searcher; // that walks a list to find room in the major heap, if any does
   const Site* spawner;           // that has started the most domains

   Bool counts_copies; // in each site's traits

   // These are zeroed with the costs.
   ULong ephemeron_marking; // instructions that had to be left in the phase `mark`
   ULong idle_wakings;      // of a domain that was blocked, for a minor collection
} Mechanisms;

extern Mechanisms mechanisms;

#endif
