// SPDX-License-Identifier: GPL-2.0-or-later
// Calls from generated code to helpers, of the kinds that VEX cannot make on every host.
#ifndef GCCOST_ARCH_HELPER_CALLS_H
#define GCCOST_ARCH_HELPER_CALLS_H

#include "base/support.h"

#include "libvex_ir.h"

// Changes a call that starts with IRExpr_GSPTR() into one that VEX can make on this host.
void helper_call_adapt(IRDirty* call);

// Calls the helper if the bit `guard` is set. Gives an atom with its result, which is otherwise any
// word.
typedef UWord (*WordHelper)(UWord, UWord, UWord);
IRExpr* helper_call_if(IRSB* block, IRExpr* guard, WordHelper helper, IRExpr** arguments);

#endif
