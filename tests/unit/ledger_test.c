// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/ledger.h"
#include "unit.h"

enum { SOURCES = 20 };
static Work charged[SOURCES];

static void charge(UInt site, Debt debt, Work share)
{
   work_add(&charged[site], share);
}

static void divide(const Ledger* ledger, Work work)
{
   VG_(memset)(charged, 0, sizeof charged);
   ledger_divide(ledger, work, charge);
}

static Bool is_about(UInt site, ULong instructions)
{
   return charged[site].of[WORK_IR] + 1 - instructions <= 2;
}

static void loses_nothing(void)
{
   Ledger ledger;
   ledger_init(&ledger);
   for (UInt round = 0; round < 3000; round++) {
      for (UInt n = random_below(5); n > 0; n--)
         ledger_borrow_words(&ledger, random_below(SOURCES), random_below(2), random_below(100000));
      if (random_below(3) == 0)
         ledger_borrow_cycles(&ledger, random_below(SOURCES), DEBT_PRESSURE + random_below(2),
                              random_below(1000) / 300.0);
      ledger_close_slice(&ledger, 1.0 / (1 + random_below(1000000)));
      Work work = {{(ULong)random_below(1 << 20) << random_below(40), random_below(50), 1}};
      divide(&ledger, work);
      for (UInt site = 0; site < SOURCES; site++) {
         CHECK(charged[site].of[WORK_IR] <= work.of[WORK_IR]);
         work = work_minus(work, charged[site]);
      }
      CHECK(work.of[WORK_IR] == 0 && work.of[WORK_L1_MISSES] == 0 && work.of[WORK_LL_MISSES] == 0);
      ledger_pay_off(&ledger, random_below(3));
   }
   ledger_release(&ledger);
}

// The plainest ledger there is: what each site owes, in one number.
static double owed[SOURCES];

static double all_owed(void)
{
   double total = 0;
   for (UInt site = 0; site < SOURCES; site++)
      total += owed[site];
   return total;
}

static void borrow_for_a_slice(Ledger* ledger)
{
   double rate = 1.0 / (1 + random_below(100000));
   enum { WORDS, PRESSURE, DEPENDENCE, N_DEMANDS };
   double demands[N_DEMANDS][SOURCES] = {{0}}, totals[N_DEMANDS] = {0};
   for (UInt n = random_below(6); n > 0; n--) {
      UInt site = random_below(SOURCES), amount = 1 + random_below(10000);
      Debt debt = random_below(N_DEBTS);
      UInt demand = debt == DEBT_PRESSURE ? PRESSURE : debt == DEBT_DEPENDENCE ? DEPENDENCE : WORDS;
      double cycles = demand == WORDS ? amount * rate : amount / (7000.0 + demand / 7.0);
      if (demand == WORDS)
         ledger_borrow_words(ledger, site, debt, amount);
      else
         ledger_borrow_cycles(ledger, site, debt, cycles);
      demands[demand][site] += cycles;
      totals[demand] += cycles;
   }
   ledger_close_slice(ledger, rate);
   UInt largest = WORDS;
   for (UInt demand = 0; demand < N_DEMANDS; demand++)
      largest = totals[demand] > totals[largest] ? demand : largest;
   for (UInt site = 0; site < SOURCES; site++)
      owed[site] += demands[largest][site];
}

static void divides_in_proportion(void)
{
   enum { WORK = 1000000, ROUNDING = SOURCES * N_DEBTS };
   const double least_left_owing = 1e-3;
   Ledger ledger;
   ledger_init(&ledger);
   for (UInt round = 0; round < 3000; round++) {
      borrow_for_a_slice(&ledger);
      double total = all_owed();
      if (total == 0)
         continue;
      divide(&ledger, (Work){{WORK}});
      for (UInt site = 0; site < SOURCES; site++) {
         double error = (double)charged[site].of[WORK_IR] - WORK * owed[site] / total;
         CHECK(error > -ROUNDING && error < ROUNDING);
      }
      UInt cycles = random_below(3);
      ledger_pay_off(&ledger, cycles);
      double left = VG_MAX(total - cycles, VG_MIN(total, least_left_owing));
      for (UInt site = 0; site < SOURCES; site++)
         owed[site] *= left / total;
   }
   ledger_release(&ledger);
}

void test_ledger(void)
{
   const Work cycle = {{1000}};
   Ledger ledger;
   ledger_init(&ledger);
   divide(&ledger, cycle);
   CHECK(is_about(0, 1000));

   // Pressure outweighs the words of the same slice, and is still owed a cycle later.
   ledger_borrow_cycles(&ledger, 1, DEBT_PRESSURE, 4);
   ledger_borrow_words(&ledger, 2, DEBT_PROMOTION, 100);
   ledger_close_slice(&ledger, 0.001);
   divide(&ledger, cycle);
   CHECK(is_about(1, 1000) && ledger_largest_debt(&ledger) == DEBT_PRESSURE);
   ledger_pay_off(&ledger, 1);
   ledger_borrow_words(&ledger, 2, DEBT_DIRECT, 1000);
   ledger_close_slice(&ledger, 0.001);
   divide(&ledger, cycle);
   CHECK(is_about(1, 750) && is_about(2, 250));

   // Once paid off, it gives way.
   ledger_pay_off(&ledger, 4);
   ledger_borrow_words(&ledger, 3, DEBT_PROMOTION, 1000);
   ledger_close_slice(&ledger, 0.001);
   divide(&ledger, cycle);
   CHECK(is_about(3, 999) && ledger_largest_debt(&ledger) == DEBT_PROMOTION);
   ledger_release(&ledger);
   loses_nothing();
   divides_in_proportion();
}
