// SPDX-License-Identifier: GPL-2.0-or-later
// Where a SystemTap probe has an argument. Its note lists them as an assembler's operands, each
// after its size in bytes, which is negative if it is signed: "-4@%edi 8@16(%rsp) -4@$2".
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

#endif
