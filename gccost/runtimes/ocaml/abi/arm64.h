// SPDX-License-Identifier: GPL-2.0-or-later
// The registers that OCaml sets aside on arm64. See machine.h.
#ifndef GCCOST_OCAML_ARM64_H
#define GCCOST_OCAML_ARM64_H

#include "arch/registers.h"

enum {
   OFFSET_YOUNG_PTR = OFFSET_OF(X27),
   OFFSET_DOMAIN_STATE = OFFSET_OF(X28),
   OFFSET_BYTECODE_SP = OFFSET_OF(X20),
   SAVED_GENERAL_REGISTERS = 23, // by caml_call_gc, before the floats
};

#endif
