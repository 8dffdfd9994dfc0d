// SPDX-License-Identifier: GPL-2.0-or-later
// The registers that OCaml sets aside on amd64. See machine.h.
#ifndef GCCOST_OCAML_AMD64_H
#define GCCOST_OCAML_AMD64_H

#include "arch/registers.h"

enum {
   OFFSET_YOUNG_PTR = OFFSET_OF(R15),
   OFFSET_DOMAIN_STATE = OFFSET_OF(R14),
   OFFSET_BYTECODE_SP = OFFSET_OF(R14),
   SAVED_GENERAL_REGISTERS = 13, // by caml_call_gc, before the floats
};

#endif
