// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/causes.h"

#include "base/observers.h"
#include "causes/dead_promotion.h"
#include "causes/ledger.h"
#include "causes/path_costs.h"
#include "causes/reasons.h"
#include "engine/costs/counters.h"
#include "heap/paths.h"
#include "heap/survey.h"

// Promoting a word takes about 50 instructions, so the promoted words are charged with at most 100
// each. The rest of a minor collection would be there even if nothing survived it.
enum { MOST_PER_PROMOTED_WORD = 100 };

typedef struct {
   ULong allocated; // and since seen by a minor collection
   ULong promoted, major;
   DeadPromotion dead_promotion;
   Work shared; // divided by a rule, so its callers are sampled
   Work direct;
   Work provisional;         // its share, as of the last gathering, of work that is not yet divided
   ULong by_cause[N_CAUSES]; // instructions

   // The rest outlasts zeroing.
   Addr finaliser;
   ULong finalisable;
   ULong young_reported; // words that were counted before a minor collection saw them
   Lifetime before_zeroing, lifetime;
} Account;

typedef struct {
   Addr address;
   Work work;
} Finaliser;

static Causes state;
static Bool is_on;
static XArray* accounts;   // Account, by site id
static XArray* finalisers; // Finaliser
static Ledger ledger;
static OBSERVERS(Collection kind, Reason reason) reason_observers;
static Work overhead;      // to be divided by words allocated
static Work major_work;    // of the cycle in progress
static ReasonTotals paced; // the same, with what was charged directly within it

static Account* account_of(UInt site)
{
   return ARRAY_SLOT(Account, accounts, site);
}

static void on_direct(Culprit culprit, Cause cause, Work work)
{
   Account* account = account_of(spot_site(culprit.spot)->id);
   work_add(&account->direct, work);
   account->by_cause[cause] += work.of[WORK_IR];
   work_add(&path_of(culprit)->direct, work);
}

static void on_overhead(Work work)
{
   work_add(&overhead, work);
}

static void on_shared(const Site* site, Cause cause, Work work)
{
   Account* account = account_of(site->id);
   work_add(&account->shared, work);
   account->by_cause[cause] += work.of[WORK_IR];
}

static void charge_shared(UInt site, Debt debt, Work work)
{
   static const Cause causes[N_DEBTS] = {CAUSE_PROMOTION, CAUSE_MAJOR_ALLOCATION, CAUSE_PRESSURE,
                                         CAUSE_PRESSURE};
   on_shared(site_with_id(site), causes[debt], work);
}

static void on_minor(const XArray* young, Work work, Culprit forcer, Cause forcing)
{
   ULong promoted = 0;
   FOR_EACH (const YoungWords, words, young)
      promoted += words->copied;
   Work copying =
      work_take(&work, (double)(promoted * MOST_PER_PROMOTED_WORD), (double)work.of[WORK_IR]);
   path_costs_add_copying((double)copying.of[WORK_IR] / (double)VG_MAX(promoted, 1));
   FOR_EACH (const YoungWords, words, young) {
      Account* account = account_of(words->site->id);
      account->allocated += words->allocated;
      dead_promotion_catch_up(&account->dead_promotion, &words->site->traits, account->promoted);
      account->promoted += words->promoted;
      if (words->copied == 0)
         continue;
      charge_shared(words->site->id, DEBT_PROMOTION,
                    work_take(&copying, (double)words->copied, (double)promoted));
      promoted -= words->copied;
      ledger_borrow_words(&ledger, words->site->id, DEBT_PROMOTION, words->copied);
   }
   work_add(&work, copying);
   if (forcer.spot)
      on_direct(forcer, forcing, work);
   else
      on_overhead(work);
}

static void on_major(Work work, double cycles_per_word)
{
   work_add(&major_work, work);
   ledger_close_slice(&ledger, cycles_per_word);
   path_costs_close_slice(cycles_per_word);
}

static void on_major_allocation(const Site* site, ULong words)
{
   account_of(site->id)->major += counters.counting ? words : 0;
   ledger_borrow_words(&ledger, site->id, DEBT_DIRECT, words);
}

static void on_pressure(const Site* site, double cycles)
{
   ledger_borrow_cycles(&ledger, site->id, DEBT_PRESSURE, cycles);
}

static void on_dependence(const Site* site, double cycles)
{
   ledger_borrow_cycles(&ledger, site->id, DEBT_DEPENDENCE, cycles);
}

static Reason reason_for_pacing(void)
{
   static const Reason reasons[N_DEBTS] = {REASON_PROMOTION, REASON_MAJOR_ALLOCATION,
                                           REASON_CUSTOM_PRESSURE, REASON_CUSTOM_PRESSURE};
   return reasons[ledger_largest_debt(&ledger)];
}

static void settle_major_work(void)
{
   ledger_divide(&ledger, major_work, charge_shared);
   path_costs_divide(major_work);
   reasons_add(COLLECTION_MAJOR, reason_for_pacing(), paced.count, paced.work);
   major_work = (Work){0};
   paced = (ReasonTotals){0};
}

static void on_cycles_ended(ULong cycles)
{
   settle_major_work();
   ledger_pay_off(&ledger, cycles);
   path_costs_pay_off(cycles);
}

static void on_reason(Collection kind, Reason reason, ULong count, Work work)
{
   if (!counters.counting && work.of[WORK_IR] == 0)
      return;
   if (kind != COLLECTION_NONE)
      NOTIFY(reason_observers, kind, reason ? reason : reason_for_pacing());
   if (reason) {
      reasons_add(kind, reason, count, work);
   } else {
      paced.count += count;
      work_add(&paced.work, work);
   }
}

static void on_finalisable(const Site* site, Addr finaliser)
{
   Account* account = account_of(site->id);
   account->finaliser = finaliser;
   account->finalisable++;
}

static void on_finaliser(Addr address, Work work)
{
   FOR_EACH (Finaliser, finaliser, finalisers) {
      if (finaliser->address == address) {
         work_add(&finaliser->work, work);
         return;
      }
   }
   VG_(addToXA)(finalisers, &(Finaliser){address, work});
}

// Shares the work by a weight of each account, and returns it if they all weigh nothing.
static Work divide(Work work, Cause cause, ULong (*weight)(const Account* account, Addr finaliser),
                   Addr finaliser)
{
   ULong total = 0;
   FOR_EACH (const Account, account, accounts)
      total += weight(account, finaliser);
   FOR_EACH (Account, account, accounts) {
      ULong own = weight(account, finaliser);
      Work share = own > 0 ? work_take(&work, (double)own, (double)total) : (Work){0};
      work_add(&account->provisional, share);
      account->by_cause[cause] += share.of[WORK_IR];
      total -= own;
   }
   return work;
}

static ULong blocks_to_finalise(const Account* account, Addr finaliser)
{
   return account->finaliser == finaliser ? account->finalisable : 0;
}

static ULong words_allocated(const Account* account, Addr unused)
{
   return account->allocated;
}

static void divide_the_rest(void)
{
   FOR_EACH (Account, account, accounts) {
      account->provisional = (Work){0};
      account->by_cause[CAUSE_FINALISERS] = account->by_cause[CAUSE_ALLOCATION] = 0;
   }
   Work rest = overhead;
   FOR_EACH (const Finaliser, finaliser, finalisers)
      work_add(&rest,
               divide(finaliser->work, CAUSE_FINALISERS, blocks_to_finalise, finaliser->address));
   rest = divide(rest, CAUSE_ALLOCATION, words_allocated, 0);
   work_add(&account_of(0)->provisional, rest);
   account_of(0)->by_cause[CAUSE_ALLOCATION] += rest.of[WORK_IR];
}

static Work shared_work(UInt site)
{
   Work work = account_of(site)->shared;
   work_add(&work, account_of(site)->provisional);
   return work;
}

static Lifetime lifetime_with(const Account* account, const SiteTotals* totals)
{
   Lifetime lifetime = account->before_zeroing;
   lifetime.allocated_words += totals->allocated_words + totals->major_words;
   lifetime.promoted_words += totals->promoted_words;
   lifetime.caused_instructions += totals->caused.of[WORK_IR];
   return lifetime;
}

static SiteTotals totals_of(UInt site, Bool is_at_end)
{
   const Account* account = account_of(site);
   Life life = census_life_of(site, is_at_end);
   ULong allocated = account->allocated + life.at_flush.young;
   SiteTotals totals = {.site = site_with_id(site),
                        .allocated_words = allocated - VG_MIN(allocated, account->young_reported),
                        .promoted_words = account->promoted,
                        .major_words = account->major,
                        .died_young_words = account->allocated - account->promoted +
                                            (is_at_end ? life.at_flush.dead_young : 0),
                        .caused = shared_work(site),
                        .life = life};
   work_add(&totals.caused, account->direct);
   totals.knows_promoted_dead =
      dead_promotion_words(account->dead_promotion, &totals.site->traits, account->promoted,
                           &totals.promoted_dead_words);
   VG_(memcpy)(totals.by_cause, account->by_cause, sizeof totals.by_cause);
   return totals;
}

static Bool is_empty(const SiteTotals* totals)
{
   const ULong* work = totals->caused.of;
   return !(totals->allocated_words | totals->promoted_words | totals->major_words |
            totals->died_young_words | totals->life.peak | totals->life.dead_promoted |
            totals->life.dead_direct | totals->site->traits.marked | work[WORK_IR] |
            work[WORK_L1_MISSES] | work[WORK_LL_MISSES]);
}

static void bring_up_to_date(Bool may_trace)
{
   heap_control->flush(may_trace);
   settle_major_work();
   divide_the_rest();
}

static void always_list(UInt site)
{
   site_with_id(site)->is_always_listed = True;
}

// Holders name sites that may have no figures: a frame's line, or what a forked child inherited.
static void list_sites_of(const Holders* holders)
{
   if (!holders->containers)
      return;
   FOR_EACH (const Container, container, holders->containers) {
      if (container->root.spot)
         always_list(heap_control->site_of(container->root.spot)->id);
      always_list(container->site);
      always_list(container->rooted_site);
      always_list(container->entries.site);
      for (UInt i = 0; i < container->path_length; i++)
         always_list(container->path[i]);
      for (UInt i = 0; i < container->n_contents; i++)
         always_list(container->contents[i].site);
   }
}

Causes causes_gather(Bool may_trace, Bool is_at_end)
{
   if (!is_on)
      return state;
   bring_up_to_date(may_trace);
   list_sites_of(survey_holders_at_peak());
   list_sites_of(survey_holders_at_rise());
   list_sites_of(survey_holders_at_flush());

   Causes causes = state;
   causes.knows_deaths = !is_at_end || census_knows_live_at_flush();
   causes.sites = NEW_ARRAY(SiteTotals);
   for (UInt id = 0; id < site_count(); id++) {
      SiteTotals totals = totals_of(id, is_at_end);
      // A provisional share may shrink.
      Account* account = account_of(id);
      ULong earlier = account->lifetime.caused_instructions;
      account->lifetime = lifetime_with(account, &totals);
      account->lifetime.caused_instructions =
         VG_MAX(account->lifetime.caused_instructions, earlier);
      if (!is_empty(&totals) || totals.site->is_always_listed) {
         totals.site->function->is_always_listed = True;
         VG_(addToXA)(causes.sites, &totals);
      }
   }
   return causes;
}

Lifetime causes_lifetime(UInt site)
{
   return account_of(site)->lifetime;
}

void causes_zero(void)
{
   if (!is_on)
      return;
   bring_up_to_date(False);
   for (UInt id = 0; id < site_count(); id++) {
      SiteTotals totals = totals_of(id, False);
      Account* account = account_of(id);
      account->young_reported += totals.allocated_words - account->allocated;
      account->before_zeroing = lifetime_with(account, &totals);
      VG_(memset)(account, 0, offsetof(Account, finaliser));
   }
   array_clear(finalisers);
   overhead = (Work){0};
   reasons_zero();
   survey_zero();
}

void causes_forget(void)
{
   if (!is_on)
      return;
   causes_zero();
   heap_control->forget();
   survey_forget();
   array_clear(accounts);
   ledger_release(&ledger);
   ledger_init(&ledger);
   path_costs_forget();
}

static void on_begin(const HChar* why_no_lines)
{
   is_on = True;
   state.has_lines = !why_no_lines;
   state.why_no_lines = why_no_lines;
   accounts = NEW_ARRAY(Account);
   finalisers = NEW_ARRAY(Finaliser);
   ledger_init(&ledger);
   path_costs_init();
}

static void on_give_up(Obstacle obstacle, const HChar* why)
{
   state.obstacle = obstacle;
   is_on = False;
   state.why_off = why;
}

void causes_observe_reasons(void (*observer)(Collection kind, Reason reason))
{
   OBSERVE(reason_observers, observer);
}

void causes_init(void)
{
   static const HeapListener listener = {.begin = on_begin,
                                         .give_up = on_give_up,
                                         .minor = on_minor,
                                         .major = on_major,
                                         .direct = on_direct,
                                         .shared = on_shared,
                                         .finaliser = on_finaliser,
                                         .overhead = on_overhead,
                                         .major_allocation = on_major_allocation,
                                         .pressure = on_pressure,
                                         .dependence = on_dependence,
                                         .cycles_ended = on_cycles_ended,
                                         .finalisable = on_finalisable,
                                         .reason = on_reason};
   heap_listener = &listener;
}
