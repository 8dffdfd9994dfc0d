// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/runtime_variables.h"

#include "arch/machine_code.h"
#include "base/guest.h"
#include "engine/stacks/thread.h"
#include "engine/translate/instrument.h"
#include "engine/translate/ir.h"
#include "runtimes/ocaml/origin.h"

typedef struct {
   Addr address;
   Bool is_exported;
} Variable;

static XArray* variables; // Variable

static Bool is_in_data(const Binary* binary, Addr address)
{
   FOR_EACH (const Range, data, binary->image.data)
      if (range_contains(*data, address - binary->bias))
         return True;
   return False;
}

// The variable at that address, or 0 if the function does not itself name one there. On arm64, a
// function keeps the address of its file's variables in a register, which an earlier block may have
// set. A block is translated just before it runs, so the registers are as it will find them.
static Addr named_variable(const IRSB* block, Placement place, const IRExpr* address)
{
   Long offset;
   const IRExpr* base = ir_definition(block, ir_base(block, address, &offset));
   if (base->tag == Iex_Const)
      return base->Iex.Const.con->Ico.U64 + offset;
   if (base->tag != Iex_Get || base->Iex.Get.offset == OFFSET_STACK_POINTER)
      return 0;
   Registers registers;
   thread_registers(thread_running(), &registers);
   Addr start = guest_register_at(&registers, base->Iex.Get.offset), variable = start + offset;
   Bool is_named =
      is_in_data(place.function->binary, variable) &&
      (machine_code_refers_to(place.range, start) || machine_code_refers_to(place.range, variable));
   return is_named ? variable : 0;
}

static void retire(Binary* runtime, Addr address)
{
   if (!is_in_data(runtime, address))
      return;
   Addr linked = address - runtime->bias;
   const Symbol* symbol = binary_symbols_from(runtime, linked);
   Bool is_exported =
      symbol != binary_symbols_end(runtime) && symbol->address == linked && !symbol->is_private;
   VG_(addToXA)(variables, &(Variable){address, is_exported});
   binary_retire_variable(runtime, &(Symbol){.address = linked, .size = sizeof(Addr)});
}

// This runs as code is translated, and adds nothing to it.
static void before_access(IRSB* block, Placement place, const Instruction* instruction,
                          const Access* access)
{
   if (!access->is_write || access->size < sizeof(Addr) ||
       !ocaml_is_surely_in_runtime(place.function))
      return;
   Binary* runtime = place.function->binary;
   Addr variable = named_variable(block, place, access->address);
   for (Addr word = variable; variable && word < variable + access->size; word += sizeof(Addr))
      retire(runtime, word);
}

void ocaml_visit_runtime_variables(void (*visit)(UWord contents, Bool is_exported))
{
   FOR_EACH (const Variable, variable, variables)
      visit(guest_pointer_at(variable->address), variable->is_exported);
}

void ocaml_runtime_variables_init(void)
{
   static const Instrumenter instrumenter = {.before_access = before_access};
   variables = NEW_ARRAY(Variable);
   instrument_add(&instrumenter);
}
