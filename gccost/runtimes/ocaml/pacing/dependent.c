// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/pacing/dependent.h"

#include "runtimes/heap_events.h"
#include "runtimes/ocaml/heap/following.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/pacing/pressure.h"
#include "runtimes/ocaml/sites.h"

typedef struct {
   Culprit culprit;
   ULong words;
} Dependent;

// The runtime keeps these for each domain.
typedef struct {
   const Domain* domain;
   ULong words;    // its dependent_size
   XArray* recent; // Dependent: its dependent_allocated, by who declared it
} Account;

static XArray* accounts;

static Account* running_account(void)
{
   FOR_EACH (Account, account, accounts)
      if (account->domain == running_domain)
         return account;
   VG_(addToXA)(accounts, &(Account){running_domain, 0, NEW_ARRAY(Dependent)});
   return array_last(accounts);
}

static void on_declaring(const Edge* edge, const Registers* registers, const void* data)
{
   Account* account = running_account();
   Dependent more = {ocaml_culprit_now(), guest_argument(registers, 0) / sizeof(UWord)};
   account->words += more.words;
   FOR_EACH (Dependent, declared, account->recent) {
      if (declared->culprit.spot == more.culprit.spot &&
          declared->culprit.context == more.culprit.context) {
         declared->words += more.words;
         return;
      }
   }
   VG_(addToXA)(account->recent, &more);
}

static void on_withdrawing(const Edge* edge, const Registers* registers, const void* data)
{
   Account* account = running_account();
   account->words -= VG_MIN(account->words, guest_argument(registers, 0) / sizeof(UWord));
}

// The rate must be taken before the slice sweeps, since finalisers withdraw memory.
static void before_slice(const Edge* edge, const Registers* registers, const void* data)
{
   if (VG_(sizeXA)(accounts) == 0 || !ocaml_heap_is_followed())
      return;
   Account* account = running_account();
   double overhead = ocaml_space_overhead();
   double rate = account->words > 0 ? (100 + overhead) / (overhead * (double)account->words) : 0;
   FOR_EACH (const Dependent, declared, account->recent) {
      heap_listener->dependence(spot_site(declared->culprit.spot), (double)declared->words * rate);
      ocaml_weigh_pressure(declared->culprit, (double)declared->words * rate);
   }
   array_clear(account->recent);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook declaring = {"dependent memory", HOOK_HEAP, on_declaring, NULL};
   static const Hook withdrawing = {"dependent memory", HOOK_HEAP, on_withdrawing, NULL};
   static const Hook slice = {"dependent memory's pace", HOOK_HEAP, before_slice, NULL};
   if (!edge->is_entry)
      return;
   if (ocaml_api_has(edge->callee, API_ADDS_DEPENDENT_MEMORY))
      edge_add_hook(edge, &declaring, NULL);
   else if (ocaml_api_has(edge->callee, API_REMOVES_DEPENDENT_MEMORY))
      edge_add_hook(edge, &withdrawing, NULL);
   else if (ocaml_runtime_function_is(edge->callee, "caml_major_collection_slice"))
      edge_add_hook(edge, &slice, NULL);
}

void ocaml_dependent_init(void)
{
   accounts = NEW_ARRAY(Account);
   edges_observe(STAGE_READ, on_edge);
}
