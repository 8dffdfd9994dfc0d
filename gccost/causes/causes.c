// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/causes.h"

#include "causes/callers.h"
#include "causes/ledger.h"
#include "causes/reasons.h"

// Promotion costs about half this for each word. The rest of a minor collection is its fixed cost.
enum { MOST_PER_PROMOTED_WORD = 100 };

typedef struct {
   ULong allocated, promoted, major;
   Work shared; // divided by a rule, so its callers are sampled
   Work direct;
   Work provisional;         // its share, as of the last gathering, of work that is not yet divided
   ULong by_cause[N_CAUSES]; // instructions
   Addr finaliser;
   ULong finalisable;
} Account;

typedef struct {
   Addr address;
   Work work;
} Finaliser;

static Causes state;
static Bool is_on;
static XArray* accounts;   // Account, by source id
static XArray* finalisers; // Finaliser
static Ledger ledger;
static Work overhead;   // to be divided by words allocated
static Work major_work; // of the cycle in progress
static Reason paced;    // the same, with what was charged directly within it
static double cycles_per_word = 1;

static Account* account_of(UInt source)
{
   return ARRAY_SLOT(Account, accounts, source);
}

static void on_direct(Culprit culprit, Cause cause, Work work)
{
   Account* account = account_of(culprit.site->source->id);
   work_add(&account->direct, work);
   account->by_cause[cause] += work.of[WORK_IR];
   callers_add_direct(culprit, work);
}

static void on_overhead(Work work)
{
   work_add(&overhead, work);
}

static void charge_shared(UInt source, Debt debt, Work work)
{
   static const Cause causes[N_DEBTS] = {CAUSE_PROMOTION, CAUSE_MAJOR_ALLOCATION, CAUSE_PRESSURE};
   Account* account = account_of(source);
   work_add(&account->shared, work);
   account->by_cause[causes[debt]] += work.of[WORK_IR];
}

static void on_minor(const XArray* young, Work work, Culprit forcer, Cause forcing)
{
   ULong promoted = 0;
   FOR_EACH (const YoungWords, words, young)
      promoted += words->promoted;
   Work copying =
      work_take(&work, (double)(promoted * MOST_PER_PROMOTED_WORD), (double)work.of[WORK_IR]);
   FOR_EACH (const YoungWords, words, young) {
      Account* account = account_of(words->source->id);
      account->allocated += words->allocated;
      account->promoted += words->promoted;
      if (words->promoted == 0)
         continue;
      charge_shared(words->source->id, DEBT_PROMOTION,
                    work_take(&copying, (double)words->promoted, (double)promoted));
      promoted -= words->promoted;
      ledger_borrow_words(&ledger, words->source->id, DEBT_PROMOTION, words->promoted);
   }
   work_add(&work, copying);
   if (forcer.site)
      on_direct(forcer, forcing, work);
   else
      on_overhead(work);
}

static void on_major(Work work, double rate)
{
   work_add(&major_work, work);
   cycles_per_word = rate;
   ledger_close_slice(&ledger, rate);
}

static void on_major_allocation(const Source* source, ULong words)
{
   account_of(source->id)->major += words;
   ledger_borrow_words(&ledger, source->id, DEBT_DIRECT, words);
}

static void on_pressure(const Source* source, double cycles)
{
   ledger_borrow_cycles(&ledger, source->id, cycles);
}

static void settle_major_work(void)
{
   static const HChar* const texts[N_DEBTS] = {"promotion", "direct major allocation",
                                               "custom-block pressure"};
   ledger_close_slice(&ledger, cycles_per_word);
   ledger_divide(&ledger, major_work, charge_shared);
   reasons_add(COLLECTION_MAJOR, texts[ledger_largest_debt(&ledger)], paced.count, paced.work);
   major_work = (Work){0};
   paced = (Reason){0};
}

static void on_cycles_ended(ULong cycles)
{
   settle_major_work();
   ledger_pay_off(&ledger, cycles);
}

static void on_reason(Collection kind, const HChar* reason, ULong count, Work work)
{
   if (reason) {
      reasons_add(kind, reason, count, work);
   } else {
      paced.count += count;
      work_add(&paced.work, work);
   }
}

static void on_finalisable(const Source* source, Addr finaliser)
{
   Account* account = account_of(source->id);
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

static Work shared_work(UInt source)
{
   Work work = account_of(source)->shared;
   work_add(&work, account_of(source)->provisional);
   return work;
}

Causes causes_gather(Bool may_trace)
{
   if (!is_on)
      return state;
   heap_control->flush(may_trace);
   settle_major_work();
   divide_the_rest();
   callers_publish(shared_work);

   Causes causes = state;
   causes.sources = NEW_ARRAY(SourceTotals);
   for (UInt id = 0; id < source_count(); id++) {
      const Account* account = account_of(id);
      Life life = lives_of(id);
      SourceTotals totals = {source_with_id(id), account->allocated + life.at_exit.young,
                             account->promoted,  account->major,
                             shared_work(id),    life};
      work_add(&totals.caused, account_of(id)->direct);
      VG_(memcpy)(totals.by_cause, account_of(id)->by_cause, sizeof totals.by_cause);
      if (totals.allocated_words > 0 || totals.major_words > 0 || totals.caused.of[WORK_IR] > 0 ||
          totals.caused.of[WORK_L1_MISSES] > 0 || totals.caused.of[WORK_LL_MISSES] > 0) {
         totals.source->function->is_always_listed = True;
         VG_(addToXA)(causes.sources, &totals);
      }
   }
   return causes;
}

void causes_zero(void)
{
   if (!heap_control)
      return;
   heap_control->zero();
   array_clear(accounts);
   array_clear(finalisers);
   ledger_release(&ledger);
   ledger_init(&ledger);
   overhead = major_work = (Work){0};
   paced = (Reason){0};
   callers_zero();
   reasons_zero();
   lives_zero();
}

static void on_begin(Bool has_lines)
{
   is_on = True;
   state.has_lines = has_lines;
   accounts = NEW_ARRAY(Account);
   finalisers = NEW_ARRAY(Finaliser);
   ledger_init(&ledger);
   callers_init();
   lives_init();
}

static void on_give_up(const HChar* why)
{
   is_on = False;
   state.why_off = why;
}

void causes_init(void)
{
   static const HeapListener listener = {.begin = on_begin,
                                         .give_up = on_give_up,
                                         .minor = on_minor,
                                         .major = on_major,
                                         .direct = on_direct,
                                         .finaliser = on_finaliser,
                                         .overhead = on_overhead,
                                         .major_allocation = on_major_allocation,
                                         .pressure = on_pressure,
                                         .cycles_ended = on_cycles_ended,
                                         .finalisable = on_finalisable,
                                         .reason = on_reason,
                                         .sample = callers_add_sample,
                                         .census = lives_add_census};
   heap_listener = &listener;
}
