// SPDX-License-Identifier: GPL-2.0-or-later
// Calls from generated code to a helper whose first argument is the guest's registers.
#ifndef GCCOST_ARCH_HELPER_CALLS_H
#define GCCOST_ARCH_HELPER_CALLS_H

#include "base/support.h"

#include "libvex_ir.h"

// Changes a call that starts with IRExpr_GSPTR() into one that VEX can make on this host.
void helper_call_adapt(IRDirty* call);

#endif
