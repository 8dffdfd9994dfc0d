// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/runtime_variables.h"

#include "engine/translate/instrument.h"
#include "engine/translate/ir.h"
#include "runtimes/ocaml/origin.h"

// This runs as code is translated, and adds nothing to it.
static void before_access(IRSB* block, Placement place, const Instruction* instruction,
                          const Access* access)
{
   if (!access->is_write || access->size < sizeof(Addr) ||
       !ocaml_is_surely_in_runtime(place.function))
      return;
   Binary* runtime = place.function->binary;
   Long offset;
   const IRExpr* base = ir_definition(block, ir_base(block, access->address, &offset));
   if (base->tag != Iex_Const)
      return;
   Addr linked = base->Iex.Const.con->Ico.U64 + offset - runtime->bias;
   for (Addr word = linked; word < linked + access->size; word += sizeof(Addr))
      binary_retire_variable(runtime, &(Symbol){.address = word, .size = sizeof(Addr)});
}

void ocaml_runtime_variables_init(void)
{
   static const Instrumenter instrumenter = {.before_access = before_access};
   instrument_add(&instrumenter);
}
