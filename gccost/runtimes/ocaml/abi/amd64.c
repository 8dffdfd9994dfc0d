// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/machine.h"

#include "base/guest.h"

Addr ocaml5_saved_registers(const Registers* registers)
{
   return registers->guest_R15;
}

Addr ocaml_return_address(const Segment* segment, UInt depth, Addr low)
{
   return guest_pointer_at(low - PUSHED_BY_CALL);
}

// All of a function lies within its symbol.
Fragment ocaml_fragment(Range code)
{
   return FRAGMENT_NONE;
}

// An allocation of 24 bytes has one of two forms:
//
//       sub  $24, %r15                      call caml_alloc2
//       cmp  young_limit, %r15              lea  8(%r15), REG
//       jb   slow
//    1: lea  8(%r15), REG
//       ...
// slow: call caml_call_gc
//       jmp  1b
//
// The room is allocated by the time of the `lea`, whichever way led there.
UInt ocaml_allocation_returns(Addr instruction, UInt size, Addr returns[MAX_ALLOCATION_RETURNS])
{
   enum { CALL_SIZE = 5, LONG_JB_SIZE = 6 };
   const UChar* code = (const UChar*)instruction;
   Bool is_lea = size == 4 && (code[0] & 0xfb) == 0x49 && code[1] == 0x8d &&
                 (code[2] & 0xc7) == 0x47 && code[3] == 8;
   if (!is_lea || !guest_is_readable(instruction - LONG_JB_SIZE, LONG_JB_SIZE))
      return 0;
   Int long_distance;
   VG_(memcpy)(&long_distance, code - sizeof long_distance, sizeof long_distance);
   UInt count = 0;
   if (code[-2] == 0x72)
      returns[count++] = instruction + (Addr)(Long)(Char)code[-1] + CALL_SIZE;
   if (code[-6] == 0x0f && code[-5] == 0x82)
      returns[count++] = instruction + (Addr)(Long)long_distance + CALL_SIZE;
   returns[count++] = instruction;
   return count;
}

// An instruction with 64-bit operands: a REX.W prefix, an opcode, and a ModRM byte.
typedef struct {
   UInt size, opcode;
   UInt reg, base, index; // registers by number; NO_REGISTER for none
   Bool is_memory;        // `base` is then part of an address
} Operation;

enum { NO_REGISTER = 16 };

static Bool decode(Addr address, Operation* operation)
{
   enum { LONGEST = 12, HAS_SIB = 4, NO_BASE = 5, DIRECT = 3 };
   const UChar* code = (const UChar*)address;
   if (!guest_is_readable(address, LONGEST) || (code[0] & 0xf8) != 0x48)
      return False;
   UInt form = code[2] >> 6, base = code[2] & 7, index = NO_REGISTER, size = 3;
   if (form != DIRECT && base == HAS_SIB) {
      index = (code[3] >> 3 & 7) | (code[0] & 2) << 2;
      base = code[size++] & 7;
   }
   Bool has_base = form != 0 || base != NO_BASE;
   size += form == 1 ? 1 : form == 2 || !has_base ? 4 : 0;
   *operation = (Operation){size,
                            code[1],
                            (code[2] >> 3 & 7) | (code[0] & 4) << 1,
                            has_base ? base | (code[0] & 1) << 3 : NO_REGISTER,
                            index == HAS_SIB ? NO_REGISTER : index,
                            form != DIRECT};
   return True;
}

// An untagged int is tagged by `sal $1, REG` or `lea 1(REG,REG)`. No pointer is ever shifted, or
// used as an index.
RegisterUse ocaml_register_use(Addr instruction)
{
   enum { STORE = 0x89, LOAD = 0x8b, LEA = 0x8d, SHIFT = 0xc1, SHIFT_ONCE = 0xd1 };
   enum { WITH_BYTE = 0x83, WITH_INT = 0x81 }; // as in `add $16, %rsp`, for arguments on the stack
   enum { COMPARE = 0x39, RETURN = 0xc3, POP_FRAME_POINTER = 0x5d, SHIFT_RIGHT = 7 };
   Operation op;
   if (!decode(instruction, &op)) {
      UChar first = guest_is_readable(instruction, 1) ? *(const UChar*)instruction : 0;
      return (RegisterUse){1, .returns = first == RETURN, .is_last = first != POP_FRAME_POINTER};
   }
   UInt reg = 1U << op.reg, base = 1U << op.base;
   UInt direct = op.is_memory ? 0 : base, followed = op.is_memory ? base : 0;
   switch (op.opcode) {
   case SHIFT:
      return (RegisterUse){op.size + 1, .as_numbers = direct};
   case SHIFT_ONCE:
      return op.reg == SHIFT_RIGHT ? (RegisterUse){op.size, .untagged = direct}
                                   : (RegisterUse){op.size, .as_numbers = direct};
   case STORE:
      return (RegisterUse){op.size, .read = op.is_memory ? reg : 0, .copied = reg,
                           .written = direct};
   case LOAD:
   case LEA:
      return (RegisterUse){op.size, .as_numbers = op.opcode == LEA ? 1U << op.index : 0,
                           .read = followed, .copied = direct, .written = reg};
   case WITH_BYTE:
   case WITH_INT:
      return (RegisterUse){op.size + (op.opcode == WITH_BYTE ? 1 : 4), .read = base};
   default:
      return (RegisterUse){.read = op.opcode == COMPARE ? base | reg : 0, .is_last = True};
   }
}
