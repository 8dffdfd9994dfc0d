// SPDX-License-Identifier: GPL-2.0-or-later
// Names sites in the monitor's JSON, which has no snapshot to take the functions' names from.
#ifndef GCCOST_SITE_NAMES_H
#define GCCOST_SITE_NAMES_H

#include "heap/sites.h"
#include "output/json.h"

typedef struct {
   Bool* is_wanted; // by function id
   Name* names;
   Bool are_assigned;
} SiteNames;

// Every site must be wanted before any is added, since a name depends on its namesakes.
SiteNames site_names_begin(void);
void site_names_want(SiteNames* names, const Site* site);
// Adds the keys id, function, file and line.
void site_names_add(SiteNames* names, Json* json, const Site* site);
void site_names_end(SiteNames* names);

#endif
