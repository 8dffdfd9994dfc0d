// SPDX-License-Identifier: GPL-2.0-or-later
// The fields of arm64's instructions, each of which is one 32-bit word.
#ifndef GCCOST_ARCH_ARM64_ENCODING_H
#define GCCOST_ARCH_ARM64_ENCODING_H

#include "base/guest.h"

enum { INSTRUCTION_SIZE = 4 };

// An instruction has a form if its bits under the mask are these.
typedef struct {
   UInt mask, bits;
} Form;

#define FORM_BRANCH ((Form){0xfc000000, 0x14000000})       // b
#define FORM_CALL ((Form){0xfc000000, 0x94000000})         // bl
#define FORM_RETURN ((Form){0xffffffff, 0xd65f03c0})       // ret
#define FORM_PAGE ((Form){0x9f000000, 0x90000000})         // adrp
#define FORM_ADD_CONSTANT ((Form){0xffc00000, 0x91000000}) // add xD, xN, #UNSIGNED
#define FORM_LOAD ((Form){0xffc00000, 0xf9400000})         // ldr xD, [xN, #8 * UNSIGNED]
#define FORM_STORE ((Form){0xffc00000, 0xf9000000})        // str, likewise

// 0, which is no instruction, if the address cannot be read.
static inline UInt instruction_at(Addr address)
{
   return address % INSTRUCTION_SIZE == 0 && guest_is_readable(address, INSTRUCTION_SIZE)
             ? *(const UInt*)address
             : 0;
}

static inline Bool has_form(UInt instruction, Form form)
{
   return (instruction & form.mask) == form.bits;
}

static inline UInt field_of(UInt instruction, UInt lowest, UInt width)
{
   return instruction >> lowest & ((1U << width) - 1);
}

static inline Addr signed_field_of(UInt instruction, UInt lowest, UInt width)
{
   return (Addr)((Long)((ULong)instruction << (64 - lowest - width)) >> (64 - width));
}

// The register that is written, loaded or stored, and those of the two operands.
static inline UInt register_d(UInt instruction)
{
   return field_of(instruction, 0, 5);
}

static inline UInt register_n(UInt instruction)
{
   return field_of(instruction, 5, 5);
}

static inline UInt register_m(UInt instruction)
{
   return field_of(instruction, 16, 5);
}

// Of FORM_BRANCH or FORM_CALL.
static inline Addr branch_target(Addr address)
{
   return address + signed_field_of(instruction_at(address), 0, 26) * INSTRUCTION_SIZE;
}

#endif
