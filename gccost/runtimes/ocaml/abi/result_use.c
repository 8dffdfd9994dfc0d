// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/result_use.h"

#include "runtimes/ocaml/abi/machine.h"

// Follows the result through the moves that come first. An untagged int is then tagged.
ResultUse ocaml_code_use_of_result(Addr return_address)
{
   enum { MOST = 14, RESULT = 1 };
   UInt holders = RESULT;
   ResultUse use = RESULT_UNKNOWN;
   Addr at = return_address;
   for (UInt n = 0; n < MOST; n++) {
      RegisterUse step = ocaml_register_use(at);
      if (holders & step.as_numbers)
         return RESULT_IS_NUMBER;
      if (holders & step.untagged)
         return RESULT_IS_READ;
      if (step.returns)
         return holders & RESULT ? RESULT_IS_RETURNED : use;
      if (holders & step.read)
         use = RESULT_IS_READ;
      if (step.is_last)
         break;
      holders = holders & step.copied ? holders | step.written : holders & ~step.written;
      at += step.size;
   }
   return use;
}
