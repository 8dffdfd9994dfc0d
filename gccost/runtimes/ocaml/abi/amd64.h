// SPDX-License-Identifier: GPL-2.0-or-later
// How ocamlopt uses the registers and instructions of amd64.
#ifndef GCCOST_OCAML_AMD64_H
#define GCCOST_OCAML_AMD64_H

#include "arch/registers.h"

// Caml_state->young_ptr is out of date while OCaml code runs. The true one is in %r15.
enum { OFFSET_YOUNG_PTR = offsetof(Registers, guest_R15) };

ALWAYS_INLINE Addr ocaml_young_ptr_in(const Registers* registers)
{
   return registers->guest_R15;
}

// OCaml code keeps Caml_state in %r14.
ALWAYS_INLINE Addr ocaml_state_in(const Registers* registers)
{
   return registers->guest_R14;
}

// OCaml 5, on entry to caml_garbage_collection: where caml_call_gc has saved the registers.
static inline Addr ocaml5_saved_registers(const Registers* registers)
{
   return registers->guest_R15;
}

// caml_call_gc saves this many general registers, and then the floats.
enum { SAVED_GENERAL_REGISTERS = 13 };

// The bytecode interpreter's `sp`, if GCC compiled it: SP_REG in interp.c.
static inline Addr ocaml_bytecode_sp_in(const Registers* registers)
{
   return registers->guest_R14;
}

// What the OCaml code that a call of C returns to starts by doing with the result.
typedef enum {
   RESULT_UNKNOWN,     // perhaps nothing, as with an unboxed float, which is in another register
   RESULT_IS_NUMBER,   // it is treated as a bare number
   RESULT_IS_READ,     // it is stored, compared or followed
   RESULT_IS_RETURNED, // by the OCaml function, and so is surely a value
} ResultUse;

ResultUse ocaml_code_use_of_result(Addr return_address);

// If the instruction is the one that follows an inline allocation, fills in the return addresses
// that the allocation's call of the collector may have, and returns their number. One of them has
// a frame descriptor.
enum { MAX_ALLOCATION_RETURNS = 3 };
UInt ocaml_allocation_returns(Addr instruction, UInt size, Addr returns[MAX_ALLOCATION_RETURNS]);

#endif
