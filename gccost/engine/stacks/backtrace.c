// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/backtrace.h"

#include "engine/translate/ir.h"

IRExpr* backtrace_emit_user_spot(IRSB* block)
{
   IRExpr* top = ir_load(block, ir_pointer(&stack.top));
   return ir_load(block, ir_offset(block, top, offsetof(Frame, user_spot)));
}
