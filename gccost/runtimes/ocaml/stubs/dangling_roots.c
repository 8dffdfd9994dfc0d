// SPDX-License-Identifier: GPL-2.0-or-later
// A function leaves by `return` where it needed CAMLreturn, so the list of local roots still leads
// into its frame. caml_raise unwinds the list itself.
#include "runtimes/ocaml/stubs/rules.h"

#include "engine/translate/ir.h"
#include "runtimes/ocaml/stubs/calls.h"
#include "runtimes/ocaml/stubs/local_roots.h"
#include "runtimes/ocaml/stubs/shadow.h"

enum { LARGEST_FRAME = 1 << 20 };

static const Label details[] = {{"returns", ""}, {NULL}};

static HChar* describe(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("returns with local roots still registered");
}

// The functions that return next find the same list, and are not at fault.
static void on_dangling(Addr block, const Instruction* instruction)
{
   static Addr reported;
   const Call* call = running_call();
   if (block == reported || call->lock != LOCK_HELD || !call_is_checked(call) ||
       !range_contains(thread_own_stack(), block) ||
       !range_contains(thread_own_stack(), call->open.sp))
      return;
   reported = block;
   ocaml_report(&dangling_roots_rule, 0, instruction);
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
   IRExpr* product = ir_compute(block, Iop_Mul64, state, in_stub);
   IRExpr* is_none = ir_compare(block, Iop_CmpEQ64, product, ir_word(0));
   IRExpr* list = ir_offset(block, state, ocaml_abi.version->state.local_roots);
   IRExpr* head =
      ir_load(block, ir_assign(block, Ity_I64, IRExpr_ITE(is_none, ir_pointer(&no_roots), list)));
   IRExpr* depth = ir_compute(block, Iop_Sub64, ir_register(block, OFFSET_STACK_POINTER), head);
   ir_call(block,
           ir_compare(block, Iop_CmpLT64U, ir_offset(block, depth, -1), ir_word(LARGEST_FRAME)),
           on_dangling, mkIRExprVec_2(head, ir_pointer(last)));
}

static void init(void)
{
   static const Instrumenter instrumenter = {.after_block = after_block};
   instrument_add(&instrumenter);
}

const FfiRule dangling_roots_rule = {"dangling-roots", details, describe, init};
