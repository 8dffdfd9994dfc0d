// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/ledger.h"

// A little is always left owing, so that a cycle which follows no borrowing has the last one's
// causes.
#define SMALLEST_REMAINDER 1e-3
#define NEGLIGIBLE_SHARE 1e-9

typedef struct {
   double words, pressure; // since the last slice
   double cycles;
   Bool is_listed;
} Account;

void ledger_init(Ledger* ledger)
{
   *ledger = (Ledger){NEW_ARRAY(Account), NEW_ARRAY(UInt)};
}

void ledger_release(Ledger* ledger)
{
   VG_(deleteXA)(ledger->accounts);
   VG_(deleteXA)(ledger->debtors);
}

static Account* open_account(Ledger* ledger, UInt source)
{
   Account* account = ARRAY_SLOT(Account, ledger->accounts, source);
   if (!account->is_listed)
      VG_(addToXA)(ledger->debtors, &source);
   account->is_listed = True;
   return account;
}

static Account* account_of(const Ledger* ledger, UInt source)
{
   return VG_(indexXA)(ledger->accounts, source);
}

void ledger_borrow_words(Ledger* ledger, UInt source, Debt debt, ULong words)
{
   open_account(ledger, source)->words += (double)words;
   ledger->borrowed[debt] += (double)words;
}

void ledger_borrow_cycles(Ledger* ledger, UInt source, double cycles)
{
   open_account(ledger, source)->pressure += cycles;
   ledger->borrowed[DEBT_PRESSURE] += cycles;
}

void ledger_close_slice(Ledger* ledger, double cycles_per_word)
{
   double words = ledger->borrowed[DEBT_PROMOTION] + ledger->borrowed[DEBT_DIRECT];
   if (words == 0 && ledger->borrowed[DEBT_PRESSURE] == 0)
      return;
   Bool is_pressure_larger = ledger->borrowed[DEBT_PRESSURE] > words * cycles_per_word;
   double word_rate = is_pressure_larger ? 0 : cycles_per_word, pressure_rate = is_pressure_larger;
   FOR_EACH (const UInt, source, ledger->debtors) {
      Account* account = account_of(ledger, *source);
      account->cycles += account->words * word_rate + account->pressure * pressure_rate;
      account->words = account->pressure = 0;
   }
   for (Debt debt = 0; debt < N_DEBTS; debt++) {
      ledger->cycles[debt] +=
         ledger->borrowed[debt] * (debt == DEBT_PRESSURE ? pressure_rate : word_rate);
      ledger->borrowed[debt] = 0;
   }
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
   FOR_EACH (const UInt, source, ledger->debtors)
      total += account_of(ledger, *source)->cycles;
   return total;
}

void ledger_divide(const Ledger* ledger, Work work, void (*charge)(UInt source, Work share))
{
   double owed = total_owed(ledger);
   UInt last = 0;
   FOR_EACH (const UInt, source, ledger->debtors) {
      double own = account_of(ledger, *source)->cycles;
      if (own > 0) {
         charge(*source, work_take(&work, own, owed));
         owed -= own;
         last = *source;
      }
   }
   charge(last, work);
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
   FOR_EACH (const UInt, source, ledger->debtors) {
      Account* account = account_of(ledger, *source);
      account->cycles *= left / owed;
      if (account->words + account->pressure > 0 || account->cycles > left * NEGLIGIBLE_SHARE)
         *kept++ = *source;
      else
         *account = (Account){0};
   }
   Word n_kept = kept - (UInt*)array_begin(ledger->debtors);
   VG_(dropTailXA)(ledger->debtors, VG_(sizeXA)(ledger->debtors) - n_kept);
}
