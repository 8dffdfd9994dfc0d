// SPDX-License-Identifier: GPL-2.0-or-later
// Encodes the few amd64 instructions that the tool makes itself. Operands are 64-bit unless named
// so.
#ifndef GCCOST_ARCH_AMD64_ASSEMBLER_H
#define GCCOST_ARCH_AMD64_ASSEMBLER_H

#include "base/support.h"

// By their numbers in an instruction. As a base, NO_BASE makes the offset an absolute address.
typedef enum { RAX = 0, RCX = 1, RDX = 2, RBP = 5, R11 = 11, NO_BASE = 16 } HostRegister;

// The opcodes that take a register and a place in memory.
typedef enum {
   OPCODE_ADD = 0x03,
   OPCODE_AND = 0x23,
   OPCODE_SUBTRACT = 0x2b,
   OPCODE_STORE = 0x89,
   OPCODE_LOAD = 0x8b,
   OPCODE_ADDRESS = 0x8d,
} Opcode;

// The operations that take a constant.
typedef enum { CONSTANT_ADD = 0, CONSTANT_AND = 4, CONSTANT_COMPARE = 7 } ConstantOperation;

// Flipping the lowest bit gives the opposite.
typedef enum {
   IF_DIFFERENT = 0x5,
   IF_ABOVE = 0x7,
   IF_NEGATIVE = 0x8,
   IF_ANYTHING = 0x10
} Condition;

// Each instruction is written at `next`, which it advances. The caller sees that there is room.
typedef struct {
   UChar* next;
} Code;

void assemble_bytes(Code* code, const UChar* bytes, UInt size);
void assemble_memory(Code* code, Opcode opcode, HostRegister value, HostRegister base, Long offset);
void assemble_half_memory(Code* code, Opcode opcode, HostRegister value, HostRegister base,
                          Long offset);

// to = from + offset
void assemble_sum(Code* code, HostRegister to, HostRegister from, Long offset);

// Always in ten bytes.
void assemble_wide_constant(Code* code, HostRegister to, ULong constant);

// These may overwrite RDX.
void assemble_bits(Code* code, HostRegister to, HostRegister from, UInt shift, Long mask);
void assemble_constant(Code* code, ConstantOperation operation, HostRegister value, Long constant);
void assemble_memory_constant(Code* code, ConstantOperation operation, HostRegister base,
                              Long offset, Long constant);

void assemble_prefetch(Code* code, HostRegister base, Long offset);
void assemble_store_constant(Code* code, HostRegister base, Long offset, Int constant);

// Calls the function whose address is in a static variable, since the code's own address is not
// known yet.
void assemble_call_through(Code* code, const void* variable);

// The last four bytes of these two are a distance, which is left for assembler_aim.
void assemble_jump(Code* code, Condition condition);
void assemble_call(Code* code);
void assembler_aim(UChar* end_of_jump, const UChar* target);
UChar* assembler_target(UChar* end_of_jump);

void assemble_call_to(Code* code, HostRegister target);
void assemble_jump_to(Code* code, HostRegister target);
void assemble_pop(Code* code, HostRegister base, Long offset);

// A jump to the address in that place, which the processor predicts as it does a return.
void assemble_return_through(Code* code, HostRegister base, Long offset);

// The bytes that the core expects where it is to put a jump to another translation.
enum { CHAINED_JUMP_SIZE = 13 };
void assemble_chained_jump(Code* code, const void* chainer);

#endif
