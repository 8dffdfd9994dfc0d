// SPDX-License-Identifier: GPL-2.0-or-later
// How ocamlopt uses the machine's registers and instructions. Each architecture has a header with
// the same names, and a file with the functions that are declared here.
#ifndef GCCOST_OCAML_MACHINE_H
#define GCCOST_OCAML_MACHINE_H

#include "engine/stacks/backtrace.h"

#if defined(VGA_amd64)
#include "runtimes/ocaml/abi/amd64.h"
#elif defined(VGA_arm64)
#include "runtimes/ocaml/abi/arm64.h"
#endif

// Caml_state->young_ptr is out of date while OCaml code runs. The true one is in a register.
ALWAYS_INLINE Addr ocaml_young_ptr_in(const Registers* registers)
{
   return guest_register_at(registers, OFFSET_YOUNG_PTR);
}

// OCaml code keeps Caml_state in a register too.
ALWAYS_INLINE Addr ocaml_state_in(const Registers* registers)
{
   return guest_register_at(registers, OFFSET_DOMAIN_STATE);
}

// The bytecode interpreter's `sp`, if GCC compiled it: SP_REG in interp.c.
static inline Addr ocaml_bytecode_sp_in(const Registers* registers)
{
   return guest_register_at(registers, OFFSET_BYTECODE_SP);
}

// OCaml 5, on entry to caml_garbage_collection: where caml_call_gc has saved the registers.
Addr ocaml5_saved_registers(const Registers* registers);

// Of the call that the OCaml function at `depth` is making. Its part of the stack starts at `low`.
Addr ocaml_return_address(const Segment* segment, UInt depth, Addr low);

// For functions_join_fragments.
Fragment ocaml_fragment(Range code);

// If the instruction is the one that follows an inline allocation, fills in the return addresses
// that the allocation's call of the collector may have, and returns their number. One of them has
// a frame descriptor.
enum { MAX_ALLOCATION_RETURNS = 3 };
UInt ocaml_allocation_returns(Addr instruction, UInt size, Addr returns[MAX_ALLOCATION_RETURNS]);

// What an instruction does with the general registers. Each set has a bit for each register, and
// the lowest is for the one that has a function's result.
typedef struct {
   UInt size;
   UInt as_numbers; // it does to these what is never done to a value, such as shifting them left
   UInt untagged;
   UInt read;            // stored, compared or followed
   UInt copied, written; // the one to the other
   Bool returns;
   Bool is_last; // what it does beyond this is not known
} RegisterUse;

RegisterUse ocaml_register_use(Addr instruction);

#endif
