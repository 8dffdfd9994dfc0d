// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/ledger.h"

// A little is always left owing, so that a cycle which follows no borrowing has the last one's
// causes.
#define SMALLEST_REMAINDER 1e-3
#define NEGLIGIBLE_SHARE 1e-9

typedef struct {
   double borrowed[N_DEBTS], cycles[N_DEBTS]; // as in Ledger
   Bool is_listed, is_borrower;
} Account;

static double sum_of(const double debts[N_DEBTS])
{
   return debts[DEBT_PROMOTION] + debts[DEBT_DIRECT] + debts[DEBT_PRESSURE] +
          debts[DEBT_DEPENDENCE];
}

void ledger_init(Ledger* ledger)
{
   *ledger = (Ledger){NEW_ARRAY(Account), NEW_ARRAY(UInt), NEW_ARRAY(UInt)};
}

void ledger_release(Ledger* ledger)
{
   VG_(deleteXA)(ledger->accounts);
   VG_(deleteXA)(ledger->debtors);
   VG_(deleteXA)(ledger->borrowers);
}

static Account* open_account(Ledger* ledger, UInt site)
{
   Account* account = ARRAY_SLOT(Account, ledger->accounts, site);
   if (!account->is_listed)
      VG_(addToXA)(ledger->debtors, &site);
   if (!account->is_borrower)
      VG_(addToXA)(ledger->borrowers, &site);
   account->is_listed = account->is_borrower = True;
   return account;
}

static Account* account_of(const Ledger* ledger, UInt site)
{
   return VG_(indexXA)(ledger->accounts, site);
}

void ledger_borrow_words(Ledger* ledger, UInt site, Debt debt, ULong words)
{
   open_account(ledger, site)->borrowed[debt] += (double)words;
   ledger->borrowed[debt] += (double)words;
}

void ledger_borrow_cycles(Ledger* ledger, UInt site, Debt debt, double cycles)
{
   open_account(ledger, site)->borrowed[debt] += cycles;
   ledger->borrowed[debt] += cycles;
}

static void convert(double borrowed[N_DEBTS], double cycles[N_DEBTS], const double rates[N_DEBTS])
{
   for (Debt debt = 0; debt < N_DEBTS; debt++) {
      cycles[debt] += borrowed[debt] * rates[debt];
      borrowed[debt] = 0;
   }
}

void ledger_close_slice(Ledger* ledger, double cycles_per_word)
{
   if (sum_of(ledger->borrowed) == 0)
      return;
   double words = ledger->borrowed[DEBT_PROMOTION] + ledger->borrowed[DEBT_DIRECT];
   Debt outside = ledger->borrowed[DEBT_DEPENDENCE] > ledger->borrowed[DEBT_PRESSURE]
                     ? DEBT_DEPENDENCE
                     : DEBT_PRESSURE;
   double rates[N_DEBTS] = {0};
   if (ledger->borrowed[outside] > words * cycles_per_word)
      rates[outside] = 1;
   else
      rates[DEBT_PROMOTION] = rates[DEBT_DIRECT] = cycles_per_word;
   FOR_EACH (const UInt, site, ledger->borrowers) {
      Account* account = account_of(ledger, *site);
      convert(account->borrowed, account->cycles, rates);
      account->is_borrower = False;
   }
   array_clear(ledger->borrowers);
   convert(ledger->borrowed, ledger->cycles, rates);
}

Debt ledger_largest_debt(const Ledger* ledger)
{
   Debt largest = 0;
   for (Debt debt = 1; debt < N_DEBTS; debt++)
      if (ledger->cycles[debt] > ledger->cycles[largest])
         largest = debt;
   return largest;
}

static double total_owed(const Ledger* ledger)
{
   double total = 0;
   FOR_EACH (const UInt, site, ledger->debtors)
      total += sum_of(account_of(ledger, *site)->cycles);
   return total;
}

void ledger_divide(const Ledger* ledger, Work work,
                   void (*charge)(UInt site, Debt debt, Work share))
{
   double owed = total_owed(ledger);
   UInt last_site = 0;
   Debt last_debt = DEBT_PROMOTION;
   FOR_EACH (const UInt, site, ledger->debtors) {
      for (Debt debt = 0; debt < N_DEBTS; debt++) {
         double own = account_of(ledger, *site)->cycles[debt];
         if (own > 0) {
            charge(*site, debt, work_take(&work, own, owed));
            owed -= own;
            last_site = *site;
            last_debt = debt;
         }
      }
   }
   charge(last_site, last_debt, work);
}

void ledger_pay_off(Ledger* ledger, ULong cycles)
{
   double owed = total_owed(ledger);
   if (owed == 0)
      return;
   double left = VG_MAX(owed - (double)cycles, VG_MIN(owed, SMALLEST_REMAINDER));
   for (Debt debt = 0; debt < N_DEBTS; debt++)
      ledger->cycles[debt] *= left / owed;

   UInt* kept = array_begin(ledger->debtors);
   FOR_EACH (const UInt, site, ledger->debtors) {
      Account* account = account_of(ledger, *site);
      for (Debt debt = 0; debt < N_DEBTS; debt++)
         account->cycles[debt] *= left / owed;
      if (account->is_borrower || sum_of(account->cycles) > left * NEGLIGIBLE_SHARE)
         *kept++ = *site;
      else
         *account = (Account){0};
   }
   Word n_kept = kept - (UInt*)array_begin(ledger->debtors);
   VG_(dropTailXA)(ledger->debtors, VG_(sizeXA)(ledger->debtors) - n_kept);
}
