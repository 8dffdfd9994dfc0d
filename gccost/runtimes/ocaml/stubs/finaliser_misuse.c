// SPDX-License-Identifier: GPL-2.0-or-later
// A custom block's finaliser runs in the middle of a collection, so it must not allocate, raise,
// call back or release the runtime. It may remove roots.
#include "runtimes/ocaml/stubs/rules.h"

#include "runtimes/ocaml/origin.h"

static HChar* describe(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("is a finaliser, but %s", detail);
}

static void on_call(const Edge* edge, const Registers* registers, const void* api)
{
   ocaml_report(&finaliser_misuse_rule, ocaml_action_of(api), NULL);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"finaliser-misuse", HOOK_RULE, on_call, NULL};
   const Function* caller = edge->spot->function;
   if (edge->outer_role == ROLE_FINALISE && ocaml_origin(caller) == ORIGIN_FOREIGN &&
       !ocaml_is_in_runtime(caller) && !ocaml_api_has(edge->callee, API_ACQUIRES_LOCK) &&
       ocaml_api_has(edge->callee, API_MAY_COLLECT | API_ALLOCATES))
      edge_add_hook(edge, &hook, ocaml_api_of(edge->callee));
}

static void init(void)
{
   edges_observe(STAGE_READ, on_edge);
}

const FfiRule finaliser_misuse_rule = {"finaliser-misuse", ocaml_actions, describe, init};
