// SPDX-License-Identifier: GPL-2.0-or-later
// A function leaves by `return` where it needed CAMLreturn, so the list of local roots still leads
// into its frame. caml_raise unwinds the list itself. Or a stub ends with a variable on its stack
// still registered as a global root.
#include "runtimes/ocaml/stubs/rules.h"

#include "engine/translate/ir.h"
#include "heap/roots.h"
#include "runtimes/ocaml/stubs/local_roots.h"
#include "runtimes/ocaml/stubs/runtime_calls.h"
#include "runtimes/ocaml/stubs/shadow.h"

enum { LARGEST_FRAME = 1 << 20 };

enum { LOCAL_ROOTS, GLOBAL_ROOT };

static const Label details[] = {
   [LOCAL_ROOTS] = {"returns", "returns with local roots still registered"},
   [GLOBAL_ROOT] = {"global-root", "leaves a variable on its stack registered as a global root"},
   {NULL},
};

// The head of the list, while it dangles. The functions that return meanwhile are not at fault.
static Addr reported;

static void on_dangling(Addr block, const Instruction* instruction)
{
   Call* call = running_call();
   if (block == reported || call->lock != LOCK_HELD || !call_is_checked(call) ||
       !range_contains(thread_own_stack(), block) ||
       !range_contains(thread_own_stack(), call->open.sp))
      return;
   reported = block;
   call->due |= DUE_DANGLING;
   ocaml_report(&dangling_roots_rule, LOCAL_ROOTS, instruction);
}

// A caller's CAMLreturn puts the list right, and the next fault may then be at the same address.
static void notice_repair(const Edge* returned, UWord result)
{
   if (returned && guest_pointer_at(ocaml_local_roots_head()) != reported)
      reported = 0;
}

static void after_block(IRSB* block, const Instruction* last, IRJumpKind kind)
{
   if (kind != Ijk_Ret || ocaml_shadowing() != SHADOW_ALL)
      return;
   static const Addr no_roots;
   IRExpr* domain = ir_load(block, ir_pointer(&running_domain));
   IRExpr* state = ir_load(block, ir_offset(block, domain, offsetof(Domain, state)));
   // Outside a stub, the runtime may have been shut down and its state freed.
   IRExpr* in_stub = ir_load(block, ir_pointer(&stub_calls.mask));
   // It is 0 if either is.
   IRExpr* product = ir_compute(block, Iop_Mul64, state, in_stub);
   IRExpr* is_none = ir_compare(block, Iop_CmpEQ64, product, ir_word(0));
   IRExpr* list = ir_offset(block, state, ocaml_abi.version->state.local_roots);
   IRExpr* head =
      ir_load(block, ir_assign(block, Ity_I64, IRExpr_ITE(is_none, ir_pointer(&no_roots), list)));
   // The list dangles if its head is a little below the stack pointer that the return leaves.
   IRExpr* depth = ir_compute(block, Iop_Sub64, ir_register(block, OFFSET_STACK_POINTER), head);
   ir_call(block,
           ir_compare(block, Iop_CmpLT64U, ir_offset(block, depth, -1), ir_word(LARGEST_FRAME)),
           on_dangling, mkIRExprVec_2(head, ir_pointer(last)));
}

// The first that is still registered stands for them all.
static void on_new_root(const RuntimeCall* registration)
{
   Call* call = running_call();
   Addr cell = guest_argument(registration->registers, 0);
   if (!call->epoch || cell < guest_stack_pointer(registration->registers) ||
       cell >= call->open.sp || !range_contains(thread_own_stack(), cell) ||
       (call->due & DUE_STACK_ROOT && roots_find(call->stack_root.address)))
      return;
   call->due |= DUE_STACK_ROOT;
   call->stack_root.address = cell;
   call->stack_root.place = stub_listener->place(NULL, NULL);
}

static void on_due(const Edge* returned, UWord result)
{
   const Call* call = running_call();
   if (returned && roots_find(call->stack_root.address))
      stub_listener->broken((Violation){&dangling_roots_rule, GLOBAL_ROOT, call->stack_root.place});
}

static void init(void)
{
   static const Instrumenter instrumenter = {.after_block = after_block};
   ocaml_observe_runtime_calls(API_ADDS_PLAIN_ROOT | API_ADDS_GENERATIONAL_ROOT, on_new_root);
   ocaml_observe_due(DUE_STACK_ROOT, on_due);
   ocaml_observe_due(DUE_DANGLING, notice_repair);
   instrument_add(&instrumenter);
}

const FfiRule dangling_roots_rule = {"dangling-roots", details, ocaml_describe_by_detail, init};
