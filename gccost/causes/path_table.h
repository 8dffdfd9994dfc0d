// SPDX-License-Identifier: GPL-2.0-or-later
// The call paths of a profile, as its `paths` record has them.
//
// A large program has far more paths than anyone reads. Past a limit, small paths of one site are
// merged into one of them, which is chosen at random by weight. So every path in the profile is one
// that ran, each site's figures still add up, and no caller's share is biased.
#ifndef GCCOST_PATH_TABLE_H
#define GCCOST_PATH_TABLE_H

#include "output/json.h"
#include "output/results.h"

// Takes SiteTotals. It comes before a snapshot, since it adds to the costs and the functions in it.
void path_table_gather(const XArray* sites);
void path_table_write(Stream* out, const Results* results);

// Adds the keys that say where a site is: its id, its function or name, its file and its line.
void json_site(Json* json, const Results* results, const Site* site);

#endif
