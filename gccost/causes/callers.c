// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/callers.h"

#include "pub_tool_hashtable.h"

// Roughly what a word that dies young costs the collector, if one that reaches the major heap costs
// 1.
#define YOUNG_WEIGHT 0.002

typedef struct Share {
   VgHashNode node;
   struct Share* next_in_site;
   Culprit culprit;
   double weight;
   Work direct, published;
} Share;

static VgHashTable* shares;
static XArray* by_site; // Share*

static Word share_differs(const void* a, const void* b)
{
   const Share *x = a, *y = b;
   return x->culprit.spot != y->culprit.spot || x->culprit.context != y->culprit.context;
}

static Share* share_of(Culprit culprit)
{
   Share query = {{NULL, (UWord)culprit.spot * 31 + (UWord)culprit.context}, NULL, culprit};
   Share* share = VG_(HT_gen_lookup)(shares, &query, share_differs);
   if (share)
      return share;
   Share** first = ARRAY_SLOT(Share*, by_site, spot_site(culprit.spot)->id);
   query.next_in_site = *first;
   *first = share = NEW(Share);
   *share = query;
   VG_(HT_add_node)(shares, share);
   return share;
}

void callers_add_sample(Culprit culprit, ULong words, Bool reached_major_heap)
{
   share_of(culprit)->weight += (double)words * (reached_major_heap ? 1 : YOUNG_WEIGHT);
}

void callers_add_direct(Culprit culprit, Work work)
{
   work_add(&share_of(culprit)->direct, work);
}

static double total_weight(const Share* first)
{
   double total = 0;
   for (const Share* share = first; share; share = share->next_in_site)
      total += share->weight;
   return total;
}

static void publish_site(const Site* site, Work work)
{
   Share** first = ARRAY_SLOT(Share*, by_site, site->id);
   if (total_weight(*first) == 0 &&
       (work.of[WORK_IR] | work.of[WORK_L1_MISSES] | work.of[WORK_LL_MISSES]))
      share_of(site->first)->weight = YOUNG_WEIGHT;
   double left = total_weight(*first);
   const Share* last = NULL;
   for (const Share* share = *first; share; share = share->next_in_site)
      last = share->weight > 0 ? share : last;
   for (Share* share = *first; share; share = share->next_in_site) {
      Work due = share->direct;
      if (share->weight > 0)
         work_add(&due, work_take(&work, share->weight, share == last ? 0 : left));
      left -= share->weight;
      Cost change = {0};
      cost_set_caused(&change, work_minus(due, share->published));
      if (!cost_is_zero(&change))
         context_charge(share->culprit.context, share->culprit.spot, &change);
      share->published = due;
   }
}

void callers_publish(Work (*shared)(UInt site))
{
   for (UInt id = 0; id < site_count(); id++)
      publish_site(site_with_id(id), shared(id));
}

void callers_init(void)
{
   shares = VG_(HT_construct)("gccost.shares");
   by_site = NEW_ARRAY(Share*);
}

void callers_zero(void)
{
   VG_(HT_ResetIter)(shares);
   for (Share* share; (share = VG_(HT_Next)(shares));)
      share->direct = share->published = (Work){0};
}
