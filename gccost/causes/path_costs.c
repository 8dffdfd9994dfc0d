// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/path_costs.h"

#include "causes/ledger.h"
#include "heap/paths.h"

typedef struct {
   Path* path;
   double words;
} Promoted;

static Ledger ledger;         // by the ids of paths
static XArray* just_promoted; // Promoted, in the minor collection that is ending

static void on_borrowed(Path* path, Weight weight, double amount)
{
   if (weight == WEIGHT_PROMOTED) {
      VG_(addToXA)(just_promoted, &(Promoted){path, amount});
      ledger_borrow_words(&ledger, path->id, DEBT_PROMOTION, (ULong)amount);
   } else if (weight == WEIGHT_MAJOR) {
      ledger_borrow_words(&ledger, path->id, DEBT_DIRECT, (ULong)amount);
   } else {
      ledger_borrow_cycles(&ledger, path->id, DEBT_PRESSURE, amount);
   }
}

void path_costs_add_copying(double instructions_per_word)
{
   FOR_EACH (const Promoted, each, just_promoted)
      each->path->weights[WEIGHT_PROMOTION_COST] += each->words * instructions_per_word;
   array_clear(just_promoted);
}

void path_costs_close_slice(double cycles_per_word)
{
   ledger_close_slice(&ledger, cycles_per_word);
}

static void charge(UInt id, Debt debt, Work share)
{
   static const Weight weights[N_DEBTS] = {WEIGHT_PROMOTION_COST, WEIGHT_MAJOR_COST,
                                           WEIGHT_PRESSURE_COST, WEIGHT_PRESSURE_COST};
   if (id != 0)
      path_with_id(id)->weights[weights[debt]] += (double)share.of[WORK_IR];
}

void path_costs_divide(Work major_work)
{
   ledger_divide(&ledger, major_work, charge);
}

void path_costs_pay_off(ULong cycles)
{
   ledger_pay_off(&ledger, cycles);
}

void path_costs_forget(void)
{
   ledger_release(&ledger);
   ledger_init(&ledger);
}

void path_costs_init(void)
{
   ledger_init(&ledger);
   just_promoted = NEW_ARRAY(Promoted);
   paths_observe_borrowing(on_borrowed);
}
