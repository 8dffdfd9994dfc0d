// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/amd64.h"

#include "base/guest.h"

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
