// SPDX-License-Identifier: GPL-2.0-or-later
// Writes what advice rests on: the traits of sites, major cycles, settings and mechanisms.
#ifndef GCCOST_CAUSES_EVIDENCE_H
#define GCCOST_CAUSES_EVIDENCE_H

#include "causes/causes.h"
#include "output/analysis.h"

extern const Analysis evidence_analysis;

// Adds keys to a site's record.
void evidence_add_to_site(Json* json, const SiteTotals* totals);

#endif
