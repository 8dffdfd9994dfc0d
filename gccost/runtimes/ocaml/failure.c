// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/failure.h"

#include "runtimes/failure.h"
#include "runtimes/ocaml/origin.h"

// An edge is made as it is first taken, and this call never returns.
static void on_edge(Edge* edge, const Registers* registers)
{
   if (ocaml_runtime_function_is(edge->callee, "caml_fatal_uncaught_exception"))
      has_uncaught_exception = True;
}

void ocaml_failure_init(void)
{
   edges_observe(STAGE_READ, on_edge);
}
