// SPDX-License-Identifier: GPL-2.0-or-later
// A stub touches OCaml's heap between caml_release_runtime_system and caml_acquire_runtime_system,
// when another thread may be moving it. `read(fd, Bytes_val(buffer), n)` is the usual case.
#include "runtimes/ocaml/stubs/rules.h"

#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/stubs/accesses.h"
#include "runtimes/ocaml/stubs/calls.h"

enum { READS, WRITES, SYSTEM_CALL_READS, SYSTEM_CALL_WRITES, RUNTIME_CALL };

static const Label details[] = {
   [READS] = {"reads", "reads"},
   [WRITES] = {"writes", "writes to"},
   [SYSTEM_CALL_READS] = {"system-call-reads", "has a system call read"},
   [SYSTEM_CALL_WRITES] = {"system-call-writes", "has a system call write to"},
   [RUNTIME_CALL] = {"runtime-call", "has the runtime use"},
   {NULL},
};

static HChar* describe(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("%s the OCaml heap while it has released the runtime", detail);
}

static void report(UInt detail, const Instruction* instruction)
{
   stub_listener->broken(&unlocked_access_rule, detail, stub_listener->place(NULL, instruction));
}

// The major heap's memory comes from malloc, so it may lie right beside a C buffer. strlen on that
// buffer may then stray into the heap's first or last bytes.
static Bool may_have_strayed(const HeapAccess* access)
{
   Addr address = access->address;
   return access->slack > 0 && !range_contains(running_domain->minor_heap, address) &&
          !(ocaml_heap_holds(address - access->slack, 1) &&
            ocaml_heap_holds(address + access->slack, 1));
}

static void on_access(const HeapAccess* access)
{
   if (UNLIKELY(calling_thread()->has_released_runtime) && !access->is_for_runtime &&
       !may_have_strayed(access))
      report(access->is_write ? WRITES : READS, access->instruction);
}

static void on_system_call(Addr buffer, Bool is_write)
{
   if (calling_thread()->has_released_runtime)
      report(is_write ? SYSTEM_CALL_WRITES : SYSTEM_CALL_READS, NULL);
}

static void on_runtime_call(const Edge* edge, const Registers* registers, const void* data)
{
   if (calling_thread()->has_released_runtime && stub_call_current().stub)
      report(RUNTIME_CALL, NULL);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"unlocked-access", HOOK_RULE, on_runtime_call, NULL};
   if (ocaml_is_called_by_stub(edge) && ocaml_api_has(edge->callee, API_NEEDS_LOCK))
      edge_add_hook(edge, &hook, NULL);
}

static void init(void)
{
   ocaml_observe_accesses(on_access);
   ocaml_observe_system_calls(on_system_call);
   edges_observe(STAGE_READ, on_edge);
}

const FfiRule unlocked_access_rule = {"unlocked-access", details, describe, init};
