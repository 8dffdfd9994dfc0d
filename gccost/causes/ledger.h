// SPDX-License-Identifier: GPL-2.0-or-later
// What each site owes the major collector, in cycles.
//
// The runtime paces each slice by the largest of three debts: the words that reached the major
// heap, the pressure that custom blocks declared, and dependent memory. It may pay later than it
// borrows, so debts carry over: a cycle's cost is divided by all that is owed, and pays off one
// cycle of it.
#ifndef GCCOST_LEDGER_H
#define GCCOST_LEDGER_H

#include "engine/costs/cost.h"

typedef enum { DEBT_PROMOTION, DEBT_DIRECT, DEBT_PRESSURE, DEBT_DEPENDENCE, N_DEBTS } Debt;

typedef struct {
   XArray* accounts;         // by site id
   XArray* debtors;          // UInt: the ids whose accounts are not empty
   XArray* borrowers;        // UInt: those among them that have borrowed since the last slice
   double borrowed[N_DEBTS]; // since the last slice: words for the first two, and else cycles
   double cycles[N_DEBTS];
} Ledger;

void ledger_init(Ledger* ledger);
void ledger_release(Ledger* ledger);

void ledger_borrow_words(Ledger* ledger, UInt site, Debt debt, ULong words);
void ledger_borrow_cycles(Ledger* ledger, UInt site, Debt debt, double cycles);

// Adds the largest of the debts since the last slice to what is owed, and forgets the others.
// The rate changes with the size of the heap.
void ledger_close_slice(Ledger* ledger, double cycles_per_word);

Debt ledger_largest_debt(const Ledger* ledger);

// Passes all of the work to `charge`; to site 0 if nothing is owed.
void ledger_divide(const Ledger* ledger, Work work,
                   void (*charge)(UInt site, Debt debt, Work share));

void ledger_pay_off(Ledger* ledger, ULong cycles);

#endif
