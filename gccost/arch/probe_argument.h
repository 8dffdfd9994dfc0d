// SPDX-License-Identifier: GPL-2.0-or-later
// Where a SystemTap probe has an argument. Its note lists them as an assembler's operands, each
// after its size in bytes, which is negative if it is signed: "-4@%edi 8@16(%rsp) -4@$2" on
// amd64, and "-4@x0 8@[sp, 16] -4@2" on arm64.
#ifndef GCCOST_ARCH_PROBE_ARGUMENT_H
#define GCCOST_ARCH_PROBE_ARGUMENT_H

#include "base/support.h"

enum { NO_REGISTER = -1, LONGEST_OPERAND_SYMBOL = 127 };

// base + index * scale + offset + the symbol's address, or what memory holds there.
typedef struct {
   Int size;
   Bool is_in_memory;
   Int base, index; // indexes in guest_general_registers
   Int scale;
   Long offset;
   HChar symbol[LONGEST_OPERAND_SYMBOL + 1]; // may be empty
} ProbeArgument;

// Counts from 0. Returns False if there is no such argument, or if it is no integer.
Bool probe_argument_parse(const HChar* arguments, UInt index, ProbeArgument* argument);

// The rest is for each architecture's operand.c. Each function moves `text` past what it has read.

// That file has this one, which fills in all but the size.
Bool operand_read(const HChar** text, ProbeArgument* argument);

Bool operand_skip(const HChar** text, const HChar* expected);
Bool operand_read_number(const HChar** text, Long* number);

// "8", "name", "8+name" or "name+8".
Bool operand_read_displacement(const HChar** text, ProbeArgument* argument);

#endif
