// SPDX-License-Identifier: GPL-2.0-or-later
// Native code enters the collector through caml_call_gc, which first saves the registers. The frame
// table names roots among those. A finaliser may enter it again, so a thread can have several sets.
#ifndef GCCOST_OCAML_SAVED_REGISTERS_H
#define GCCOST_OCAML_SAVED_REGISTERS_H

#include "engine/stacks/backtrace.h"

void ocaml_saved_registers_init(void);

// Where they are for the outermost such entry that is deeper than `call_depth`, or 0.
Addr ocaml_registers_saved_at(ThreadId tid, const Segment* segment, UInt call_depth);

#endif
