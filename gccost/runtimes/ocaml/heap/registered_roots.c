// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/registered_roots.h"

#include "heap/roots.h"
#include "runtimes/ocaml/origin.h"

static void on_registration(const Edge* edge, const Registers* registers, const void* data)
{
   const ApiFunction* api = data;
   roots_add(guest_argument(registers, 0), (api->flags & API_ADDS_PLAIN_ROOT) != 0);
}

static void on_removal(const Edge* edge, const Registers* registers, const void* data)
{
   roots_remove(guest_argument(registers, 0));
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook registration = {"root is registered", HOOK_HEAP, on_registration, NULL};
   static const Hook removal = {"root is removed", HOOK_HEAP, on_removal, NULL};
   // caml_modify_generational_global_root calls the others as the cell's value comes and goes, but
   // the program still has to remove that root.
   if (!edge->is_entry || ocaml_api_has(edge->spot->function, API_MODIFIES_ROOT))
      return;
   if (ocaml_api_has(edge->callee, API_ADDS_PLAIN_ROOT | API_ADDS_GENERATIONAL_ROOT))
      edge_add_hook(edge, &registration, ocaml_api_of(edge->callee));
   else if (ocaml_api_has(edge->callee, API_REMOVES_ROOT))
      edge_add_hook(edge, &removal, NULL);
}

void ocaml_registered_roots_init(void)
{
   edges_observe(STAGE_READ, on_edge);
}
