// SPDX-License-Identifier: GPL-2.0-or-later
// A stub touches OCaml's heap or uses the runtime between caml_release_runtime_system and
// caml_acquire_runtime_system, when another thread may be collecting. `read(fd, Bytes_val(buffer),
// n)` is the usual case. A static value never moves, and so gets a warning.
#include "runtimes/ocaml/stubs/rules.h"

#include "runtimes/ocaml/stubs/accesses.h"
#include "runtimes/ocaml/stubs/local_roots.h"
#include "runtimes/ocaml/stubs/runtime_calls.h"
#include "runtimes/stub_watch.h"

enum {
   READS,
   WRITES,
   SYSTEM_CALL_READS,
   SYSTEM_CALL_WRITES,
   RUNTIME_CALL,
   RAISES,
   LOCAL_ROOTS,
   RETURNS,
   RELEASES_TWICE,
   ACQUIRES_TWICE
};

static const Label details[] = {
   [READS] = {"reads", "reads the OCaml heap without the runtime lock"},
   [WRITES] = {"writes", "writes to the OCaml heap without the runtime lock"},
   [SYSTEM_CALL_READS] = {"system-call-reads",
                          "has a system call read the OCaml heap without the runtime lock"},
   [SYSTEM_CALL_WRITES] = {"system-call-writes",
                           "has a system call write to the OCaml heap without the runtime lock"},
   [RUNTIME_CALL] = {"runtime-call", "calls the runtime without its lock"},
   [RAISES] = {"raises", "raises an exception without the runtime lock"},
   [LOCAL_ROOTS] = {"local-roots", "uses CAMLparam or CAMLreturn without the runtime lock"},
   [RETURNS] = {"returns", "returns to OCaml without the runtime lock"},
   [RELEASES_TWICE] = {"releases-twice", "releases the runtime lock, which it does not hold"},
   [ACQUIRES_TWICE] = {"acquires-twice", "acquires the runtime lock, which it already holds"},
   {NULL},
};

static Bool is_released(void)
{
   return running_call()->lock == LOCK_RELEASED;
}

// The major heap's memory comes from malloc, so it may lie right beside a C buffer, as static data
// does beside C's variables. strlen on those may then stray into the first or last bytes.
static Bool may_have_strayed(const HeapAccess* access)
{
   SizeT slack = access_slack(access);
   return slack > 0 && access->region != IN_MINOR_HEAP &&
          !provenance_is_pointer(access->provenance) &&
          !ocaml_heap_holds(access->address - slack, 2 * slack);
}

static void on_access(const HeapAccess* access)
{
   if (!is_released() || access->accessor == BY_RUNTIME || may_have_strayed(access))
      return;
   UInt detail = access->accessor == BY_KERNEL
                    ? (access->is_write ? SYSTEM_CALL_WRITES : SYSTEM_CALL_READS)
                    : (access->is_write ? WRITES : READS);
   stub_listener->broken((Violation){&unlocked_access_rule, detail,
                                     stub_listener->place(NULL, access->instruction),
                                     .is_warning = access->region == IN_STATIC_DATA});
}

// A stub may keep the lock while its own threads work for it. OCaml 5 lets those only read.
static Bool may_have_borrowed(const ApiFunction* api)
{
   Bool only_reads = (api->flags & ~(UInt)(API_NEEDS_LOCK | API_TAKES_VALUES)) == 0;
   if (!running_call()->is_unregistered || (ocaml_abi.is_5 && !only_reads))
      return False;
   FOR_EACH_OPEN_CALL (open) {
      const Call* call = (const Call*)open;
      if (call->epoch && call->lock == LOCK_HELD && call->runtime_depth == 0)
         return True;
   }
   return False;
}

static void on_runtime_call(const RuntimeCall* call)
{
   if (UNLIKELY(is_released()) && !may_have_borrowed(call->api))
      ocaml_report(&unlocked_access_rule,
                   call->api->flags & API_CHECKS_LOCK ? LOCAL_ROOTS
                   : call->api->flags & API_RAISES    ? RAISES
                                                      : RUNTIME_CALL,
                   NULL);
}

static void on_release(const RuntimeCall* call)
{
   Addr head = ocaml_local_roots_head();
   if (head)
      stub_watch_add((Range){head, head + 1}, WATCH_RUNTIME);
   if (is_released())
      ocaml_report(&unlocked_access_rule, RELEASES_TWICE, NULL);
}

static void on_acquire(const RuntimeCall* call)
{
   if (!is_released())
      ocaml_report(&unlocked_access_rule, ACQUIRES_TWICE, NULL);
}

static void on_state_write(Addr address, const Instruction* instruction)
{
   if (is_released() && address == ocaml_local_roots_head())
      ocaml_report(&unlocked_access_rule, LOCAL_ROOTS, instruction);
}

static void on_result(const Edge* edge, UWord result, Provenance provenance)
{
   if (is_released())
      stub_listener->broken(
         (Violation){&unlocked_access_rule, RETURNS, stub_listener->place(edge, NULL)});
}

static void init(void)
{
   ocaml_observe_doubtful_accesses(on_access);
   ocaml_observe_runtime_calls(API_NEEDS_LOCK | API_CHECKS_LOCK, on_runtime_call);
   ocaml_observe_runtime_calls(API_RELEASES_LOCK, on_release);
   ocaml_observe_runtime_calls(API_ACQUIRES_LOCK, on_acquire);
   ocaml_observe_state_writes(on_state_write);
   ocaml_observe_results(on_result);
}

const FfiRule unlocked_access_rule = {"unlocked-access", details, ocaml_describe_by_detail, init};
