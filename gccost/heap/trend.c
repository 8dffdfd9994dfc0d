// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/trend.h"

#include "heap/work.h"

enum { PERIODS = 128, FIRST_PERIOD_LENGTH = 1 << 12 };

typedef struct {
   UInt most[PERIODS];
   ULong latest;
} Trend;

static XArray* trends; // Trend*, by site id; NULL for a site that has had nothing live
static Bool has_walk[PERIODS];
static ULong period_length = FIRST_PERIOD_LENGTH;

static void double_periods(void)
{
   period_length *= 2;
   for (UInt i = 0; i < PERIODS; i++)
      has_walk[i] = i < PERIODS / 2 && (has_walk[2 * i] || has_walk[2 * i + 1]);
   FOR_EACH (Trend*, trend, trends)
      for (UInt i = 0; *trend && i < PERIODS; i++)
         (*trend)->most[i] =
            i < PERIODS / 2 ? VG_MAX((*trend)->most[2 * i], (*trend)->most[2 * i + 1]) : 0;
}

void trend_add(const Census* census)
{
   if (!trends)
      trends = NEW_ARRAY(Trend*);
   UInt n_sites = site_count();
   ARRAY_SLOT(Trend*, trends, n_sites - 1);
   while (work_done() / period_length >= PERIODS)
      double_periods();
   UWord period = work_done() / period_length;
   has_walk[period] = True;
   Trend** trend = array_begin(trends);
   for (UInt id = 0; id < n_sites; id++) {
      ULong live = census->sites[id].live;
      if (live > 0 && !trend[id])
         trend[id] = NEW(Trend);
      if (trend[id]) {
         trend[id]->most[period] = (UInt)VG_MIN(VG_MAX(trend[id]->most[period], live), ~0U);
         trend[id]->latest = live;
      }
   }
}

void trend_forget(void)
{
   if (!trends)
      return;
   FOR_EACH (Trend*, trend, trends)
      VG_(free)(*trend);
   array_clear(trends);
   VG_(memset)(has_walk, 0, sizeof has_walk);
   period_length = FIRST_PERIOD_LENGTH;
}

static const Trend* trend_if_any(UInt site)
{
   return trends ? *ARRAY_SLOT(Trend*, trends, site) : NULL;
}

void trend_of(UInt site, Long* words, UInt n_parts)
{
   const Trend* trend = trend_if_any(site);
   for (UInt part = 0; part < n_parts; part++)
      words[part] = -1;
   for (UInt period = 0; period < PERIODS; period++) {
      Long* most =
         &words[time_part(period * period_length + period_length / 2, work_done(), n_parts)];
      if (has_walk[period])
         *most = VG_MAX(*most, trend ? (Long)trend->most[period] : 0);
   }
}

ULong trend_latest(UInt site)
{
   return trend_if_any(site) ? trend_if_any(site)->latest : 0;
}
