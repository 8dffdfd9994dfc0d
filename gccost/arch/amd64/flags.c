// SPDX-License-Identifier: GPL-2.0-or-later
// Only the commonest instructions are known. Any other is taken to read the flags.
#include "arch/flags.h"

enum { MOST_INSTRUCTIONS = 12, LONGEST_INSTRUCTION = 15 };
enum { ESCAPE = 0x0f, NARROW_PREFIX = 0x66, CALL = 0xe8, JUMP = 0xe9, SHORT_JUMP = 0xeb };

// An opcode after the escape is 0x100 more.
typedef struct {
   UInt opcode;
   const UChar* operands;
   Bool is_narrow, is_wide; // of 16 bits, and of 64
} Decoded;

static Decoded decode(const UChar* code)
{
   Decoded decoded = {.is_narrow = *code == NARROW_PREFIX};
   Bool is_for_floats = *code == 0xf2 || *code == 0xf3;
   code += decoded.is_narrow || is_for_floats;
   if ((*code & 0xf0) == 0x40)
      decoded.is_wide = (*code++ & 8) != 0;
   decoded.opcode = *code == ESCAPE ? 0x100 + *++code : is_for_floats ? ESCAPE : *code;
   decoded.operands = code + 1;
   return decoded;
}

// The size of the byte that names a register or a place in memory, with its index and offset.
static UInt place_size(const UChar* operands)
{
   UInt form = operands[0] >> 6, has_index = form != 3 && operands[0] % 8 == 4;
   Bool has_no_base = form == 0 && operands[has_index] % 8 == 5;
   return 1 + has_index + (form == 1 ? 1 : form == 2 || has_no_base ? 4 : 0);
}

static Bool sets_all_flags(Decoded decoded)
{
   UInt operation = decoded.operands[0] >> 3 & 7; // where the opcode is shared
   switch (decoded.opcode) {
   case 0x00 ... 0x0d:
   case 0x20 ... 0x3d: // add, or, and, sub, xor and cmp; adc and sbb lie between
      return decoded.opcode % 8 < 6;
   case 0x80:
   case 0x81:
   case 0x83: // the same, with a constant
      return operation != 2 && operation != 3;
   case 0x84:
   case 0x85:
   case 0xa8:
   case 0xa9: // test
      return True;
   case 0xf6:
   case 0xf7: // test, neg
      return operation == 0 || operation == 3;
   case 0xd1:
   case 0xc1: // shifts, unless by 0
      return operation >= 4 &&
             (decoded.opcode == 0xd1 || decoded.operands[place_size(decoded.operands)] % 32 != 0);
   default:
      return False;
   }
}

// The size of the operands of a move, or the like, that has nothing to do with flags. Otherwise -1.
static Int size_if_indifferent(Decoded decoded)
{
   Int constant = decoded.is_narrow && !decoded.is_wide ? 2 : 4;
   switch (decoded.opcode) {
   case 0x50 ... 0x5f: // push, pop
   case 0x90:
   case 0x98:
      return 0;
   case 0xb8 ... 0xbf:
      return decoded.is_wide ? 8 : constant;
   case 0xc6:
   case 0xc7:
      if (decoded.operands[0] >> 3 & 7)
         return -1;
      return place_size(decoded.operands) + (decoded.opcode == 0xc6 ? 1 : constant);
   case 0x63:
   case 0x88 ... 0x8b:
   case 0x8d:            // lea
   case 0x110 ... 0x111: // of floats and vectors
   case 0x128 ... 0x129:
   case 0x11e ... 0x11f: // endbr64, nop
   case 0x1b6 ... 0x1b7: // widening
   case 0x1be ... 0x1bf:
      return place_size(decoded.operands);
   default:
      return -1;
   }
}

Bool flags_are_dead_at(Addr address, Range readable)
{
   for (UInt i = 0; i < MOST_INSTRUCTIONS; i++) {
      if (!range_contains(readable, address) || readable.end - address < LONGEST_INSTRUCTION)
         return False;
      Decoded decoded = decode((const UChar*)address);
      if (sets_all_flags(decoded))
         return True;
      Int size = size_if_indifferent(decoded), distance = 0;
      if (decoded.opcode == SHORT_JUMP && !decoded.is_narrow) {
         size = 1;
         distance = (Char)*decoded.operands;
      } else if ((decoded.opcode == JUMP || decoded.opcode == CALL) && !decoded.is_narrow) {
         size = sizeof distance;
         __builtin_memcpy(&distance, decoded.operands, sizeof distance);
      }
      if (size < 0)
         return False;
      address = (Addr)decoded.operands + size + distance;
   }
   return False;
}
