// SPDX-License-Identifier: GPL-2.0-or-later
// Estimates how many of a site's words were already dead when they were promoted.
//
// Only a few minor collections are *checked* by a walk (heap/traits.h), and they are not a fair
// sample: most come early in the run. So each check speaks only for its neighbourhood. The words
// that were promoted between two checks are a *gap*, and are taken to be as dead as those two were.
// There is no estimate if one gap is too wide, or if the checks disagree too much for their number.
#ifndef GCCOST_DEAD_PROMOTION_H
#define GCCOST_DEAD_PROMOTION_H

#include "heap/traits.h"

// One for each site. It starts as zeros, and must be zeroed whenever the site's traits are.
typedef struct {
   ULong promoted, checked, dead; // the site's totals as of its latest check
   ULong last_checked, last_dead; // in that check alone
   double dead_in_gaps, variance;
   ULong furthest; // the most words that were promoted between any word and its nearest check
} DeadPromotion;

// Call it before adding a collection's words to `promoted`, which is the site's total. It takes in
// the check of the collection before, if there was one.
void dead_promotion_catch_up(DeadPromotion* estimate, const Traits* traits, ULong promoted);

// Returns False if the checks cannot support a figure.
Bool dead_promotion_words(DeadPromotion estimate, const Traits* traits, ULong promoted,
                          ULong* words);

#endif
