// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/amd64/assembler.h"

enum { NARROW = 0x40, WIDE = 0x48 }; // the REX prefix, for 32 and for 64 bits
enum { ESCAPE = 0x0f };              // the first byte of an opcode that has two

static Bool fits_byte(Long value)
{
   return value == (Char)value;
}

static Bool fits_int(Long value)
{
   return value == (Int)value;
}

ALWAYS_INLINE void put(Code* code, ULong value, UInt size)
{
   __builtin_memcpy(code->next, &value, size);
   code->next += size;
}

static void put_byte_or_int(Code* code, Long value)
{
   if (fits_byte(value))
      put(code, value, 1);
   else
      put(code, value, 4);
}

void assemble_bytes(Code* code, const UChar* bytes, UInt size)
{
   for (UChar* end = code->next + size; code->next != end;)
      *code->next++ = *bytes++;
}

// `field` is a register, or more of the opcode.
static void put_opcode(Code* code, UInt width, UInt opcode, UInt field, HostRegister other)
{
   UInt prefix = width | (field & 8) >> 1 | (other & 8) >> 3;
   if (prefix != NARROW)
      put(code, prefix, 1);
   if (opcode >> 8 == ESCAPE)
      put(code, ESCAPE, 1);
   put(code, opcode, 1);
}

static void on_register(Code* code, UInt width, UInt opcode, UInt field, HostRegister other)
{
   put_opcode(code, width, opcode, field, other);
   put(code, 0xc0 | (field & 7) << 3 | (other & 7), 1);
}

// The numbers of RSP and R12 mean that an index byte follows. Those of RBP and R13 need an offset.
static void on_memory(Code* code, UInt width, UInt opcode, UInt field, HostRegister base,
                      Long offset)
{
   tl_assert(fits_int(offset));
   put_opcode(code, width, opcode, field, base);
   if (base == NO_BASE) {
      put(code, 0x2504 | (field & 7) << 3, 2);
      put(code, offset, 4);
      return;
   }
   Bool has_offset = offset != 0 || (base & 7) == RBP;
   put(code,
       (!has_offset         ? 0
        : fits_byte(offset) ? 0x40
                            : 0x80) |
          (field & 7) << 3 | (base & 7),
       1);
   if ((base & 7) == 4)
      put(code, 0x24, 1);
   if (has_offset)
      put_byte_or_int(code, offset);
}

void assemble_memory(Code* code, Opcode opcode, HostRegister value, HostRegister base, Long offset)
{
   on_memory(code, WIDE, opcode, value, base, offset);
}

void assemble_half_memory(Code* code, Opcode opcode, HostRegister value, HostRegister base,
                          Long offset)
{
   on_memory(code, NARROW, opcode, value, base, offset);
}

void assemble_wide_constant(Code* code, HostRegister to, ULong constant)
{
   put_opcode(code, WIDE, 0xb8 | (to & 7), 0, to);
   put(code, constant, 8);
}

static void set_constant(Code* code, HostRegister to, ULong constant)
{
   if (constant >> 32 != 0) {
      assemble_wide_constant(code, to, constant);
      return;
   }
   put_opcode(code, NARROW, 0xb8 | (to & 7), 0, to);
   put(code, constant, 4);
}

void assemble_sum(Code* code, HostRegister to, HostRegister from, Long offset)
{
   if (from == NO_BASE) {
      set_constant(code, to, offset);
   } else if (!fits_int(offset)) {
      tl_assert(to != from);
      set_constant(code, to, offset);
      on_register(code, WIDE, OPCODE_ADD, to, from);
   } else if (to == from && offset == 1) {
      on_register(code, WIDE, 0xff, 0, to);
   } else if (offset != 0) {
      on_memory(code, WIDE, OPCODE_ADDRESS, to, from, offset);
   } else if (to != from) {
      on_register(code, WIDE, OPCODE_LOAD, to, from);
   }
}

static void with_constant(Code* code, UInt width, ConstantOperation operation, HostRegister value,
                          Long constant)
{
   if (!fits_int(constant)) {
      set_constant(code, RDX, constant);
      on_register(code, WIDE, operation << 3 | 1, RDX, value);
      return;
   }
   on_register(code, width, fits_byte(constant) ? 0x83 : 0x81, operation, value);
   put_byte_or_int(code, constant);
}

void assemble_constant(Code* code, ConstantOperation operation, HostRegister value, Long constant)
{
   with_constant(code, WIDE, operation, value, constant);
}

void assemble_bits(Code* code, HostRegister to, HostRegister from, UInt shift, Long mask)
{
   UInt width = mask >= 0 && (ULong)mask <= 0x7fffffffU >> shift ? NARROW : WIDE;
   if (to != from)
      on_register(code, width, OPCODE_LOAD, to, from);
   if (shift > 0) {
      on_register(code, width, 0xc1, 5, to);
      put(code, shift, 1);
   }
   if (mask != -1)
      with_constant(code, width, CONSTANT_AND, to, mask);
}

void assemble_memory_constant(Code* code, ConstantOperation operation, HostRegister base,
                              Long offset, Long constant)
{
   if (!fits_int(constant)) {
      set_constant(code, RDX, constant);
      on_memory(code, WIDE, operation << 3 | 1, RDX, base, offset);
   } else if (operation == CONSTANT_ADD && constant == 1) {
      on_memory(code, WIDE, 0xff, 0, base, offset);
   } else {
      on_memory(code, WIDE, fits_byte(constant) ? 0x83 : 0x81, operation, base, offset);
      put_byte_or_int(code, constant);
   }
}

void assemble_prefetch(Code* code, HostRegister base, Long offset)
{
   on_memory(code, NARROW, ESCAPE << 8 | 0x18, 1, base, offset);
}

void assemble_store_constant(Code* code, HostRegister base, Long offset, Int constant)
{
   on_memory(code, WIDE, 0xc7, 0, base, offset);
   put(code, constant, 4);
}

void assemble_call_through(Code* code, const void* variable)
{
   on_memory(code, NARROW, 0xff, 2, NO_BASE, (Long)variable);
}

void assemble_jump(Code* code, Condition condition)
{
   if (condition == IF_ANYTHING)
      put(code, 0xe9, 1);
   else
      put(code, 0x800f | condition << 8, 2);
   put(code, 0, 4);
}

void assembler_aim(UChar* end_of_jump, const UChar* target)
{
   put(&(Code){end_of_jump - 4}, target - end_of_jump, 4);
}

void assemble_call(Code* code)
{
   put(code, 0xe8, 5);
}

UChar* assembler_target(UChar* end_of_jump)
{
   Int distance;
   __builtin_memcpy(&distance, end_of_jump - sizeof distance, sizeof distance);
   return end_of_jump + distance;
}

void assemble_call_to(Code* code, HostRegister target)
{
   on_register(code, NARROW, 0xff, 2, target);
}

void assemble_jump_to(Code* code, HostRegister target)
{
   on_register(code, NARROW, 0xff, 4, target);
}

void assemble_pop(Code* code, HostRegister base, Long offset)
{
   on_memory(code, NARROW, 0x8f, 0, base, offset);
}

void assemble_return_through(Code* code, HostRegister base, Long offset)
{
   on_memory(code, NARROW, 0xff, 6, base, offset); // push
   put(code, 0xc3, 1);
}

// movabs $chainer, %r11; call *%r11
void assemble_chained_jump(Code* code, const void* chainer)
{
   assemble_wide_constant(code, R11, (Addr)chainer);
   assemble_call_to(code, R11);
}
