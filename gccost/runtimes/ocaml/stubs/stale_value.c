// SPDX-License-Identifier: GPL-2.0-or-later
// A stub uses a value, or a pointer into one, that a minor collection has moved. It needed
// CAMLparam or CAMLlocal. stale_addresses.h tells which addresses are out of date.
#include "runtimes/ocaml/stubs/rules.h"

#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/stubs/accesses.h"
#include "runtimes/ocaml/stubs/calls.h"
#include "runtimes/ocaml/stubs/stale_addresses.h"
#include "runtimes/ocaml/stubs/unboxed.h"

enum { READS, WRITES, STORES, RETURNS, PASSES, RUNTIME_COPIES, SYSTEM_CALL };

static const Label details[] = {
   [READS] = {"reads", "reads through"},
   [WRITES] = {"writes", "writes through"},
   [STORES] = {"stores", "stores"},
   [RETURNS] = {"returns", "returns"},
   [PASSES] = {"passes", "passes the runtime"},
   [RUNTIME_COPIES] = {"runtime-copies", "has the runtime copy from"},
   [SYSTEM_CALL] = {"system-call", "gives a system call"},
   {NULL},
};

static HChar* describe(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("%s a value's old address, after a collection", detail);
}

static void report(UInt detail, const Instruction* instruction)
{
   stub_listener->broken(&stale_value_rule, detail, stub_listener->place(NULL, instruction));
}

static void on_access(const HeapAccess* access)
{
   Addr address = access->address;
   if (access->is_for_runtime) {
      // caml_copy_string(String_val(s)) allocates, which may move `s`, and only then copies.
      if (!access->is_write && ocaml_address_is_unallocated(address, access->size + OVER_READ))
         report(RUNTIME_COPIES, access->instruction);
      return;
   }
   if (UNLIKELY(calling_thread()->has_released_runtime))
      return; // any access is an unlocked-access
   if (UNLIKELY(ocaml_address_is_stale(address, access->size, access->slack)))
      report(access->is_write ? WRITES : READS, access->instruction);
   else if (UNLIKELY(running_call()->n_suspects > 0) && !access->is_write)
      ocaml_stale_note_read(address, access->size);
   if (access->stored && UNLIKELY(ocaml_value_is_stale(access->stored)) &&
       ocaml_may_be_field(address))
      report(STORES, access->instruction);
}

static void on_system_call(Addr buffer, Bool is_write)
{
   if (!calling_thread()->has_released_runtime && ocaml_address_is_stale(buffer, 1, 0))
      report(SYSTEM_CALL, NULL);
}

static void on_result(const Edge* edge, UWord result)
{
   if (UNLIKELY(ocaml_value_is_stale(result)) && ocaml_returns_value(edge))
      stub_listener->broken(&stale_value_rule, RETURNS, stub_listener->place(edge, NULL));
}

static void check_arguments(const Edge* edge, const Registers* registers, const void* data)
{
   const ApiFunction* api = data;
   Bool takes_field = (api->flags & API_TAKES_FIELD) != 0;
   for (UInt i = 0; stub_call_current().stub && api->value_arguments >> i; i++) {
      UWord argument = guest_argument(registers, i);
      if (!(api->value_arguments >> i & 1))
         continue;
      if (i == 0 && takes_field) {
         if (ocaml_address_is_stale(argument, sizeof(UWord), 0))
            report(WRITES, NULL);
      } else if (ocaml_value_is_stale(argument)) {
         report(takes_field ? STORES : PASSES, NULL);
      }
   }
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"stale-value", HOOK_RULE, check_arguments, NULL};
   if (ocaml_is_called_by_stub(edge) && ocaml_api_of(edge->callee)->value_arguments)
      edge_add_hook(edge, &hook, ocaml_api_of(edge->callee));
}

static void init(void)
{
   ocaml_stale_addresses_init();
   ocaml_observe_accesses(on_access);
   ocaml_observe_system_calls(on_system_call);
   ocaml_observe_results(on_result);
   edges_observe(STAGE_READ, on_edge);
}

const FfiRule stale_value_rule = {"stale-value", details, describe, init};
