// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/dead_promotion.h"

enum {
   FURTHEST_PART = 4, // no word may be further from a check than this part of the site's words
   ERROR_PART = 12,   // the standard error may be this part of the estimate
};

static double share(ULong part, ULong whole)
{
   return whole > 0 ? (double)part / (double)whole : 0;
}

void dead_promotion_catch_up(DeadPromotion* estimate, const Traits* traits, ULong promoted)
{
   if (traits->checked <= estimate->checked)
      return;
   ULong checked = traits->checked - estimate->checked;
   ULong dead = traits->dead_when_promoted - estimate->dead;
   ULong gap = promoted - VG_MIN(promoted, estimate->promoted + checked);
   estimate->dead_in_gaps +=
      (double)gap * share(estimate->last_dead + dead, estimate->last_checked + checked);
   if (estimate->last_checked > 0) {
      // Half the square of the difference between two samples estimates the variance of each.
      double doubt =
         (double)gap * (share(dead, checked) - share(estimate->last_dead, estimate->last_checked));
      estimate->variance += doubt * doubt / 2;
      gap /= 2; // it has a check at each end
   }
   estimate->furthest = VG_MAX(estimate->furthest, gap);
   estimate->promoted = promoted;
   estimate->checked += checked;
   estimate->dead += dead;
   estimate->last_checked = checked;
   estimate->last_dead = dead;
}

Bool dead_promotion_words(DeadPromotion estimate, const Traits* traits, ULong promoted,
                          ULong* words)
{
   dead_promotion_catch_up(&estimate, traits, promoted);
   ULong last_gap = promoted - estimate.promoted;
   double dead = (double)estimate.dead + estimate.dead_in_gaps +
                 (double)last_gap * share(estimate.last_dead, estimate.last_checked);
   *words = VG_MIN((ULong)(dead + 0.5), promoted);
   return VG_MAX(estimate.furthest, last_gap) <= promoted / FURTHEST_PART &&
          estimate.variance * ERROR_PART * ERROR_PART <= dead * dead;
}
