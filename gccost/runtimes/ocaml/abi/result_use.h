// SPDX-License-Identifier: GPL-2.0-or-later
// Tells from the code after a call of C whether the result is a value or an unboxed number.
#ifndef GCCOST_OCAML_RESULT_USE_H
#define GCCOST_OCAML_RESULT_USE_H

#include "base/support.h"

// What the OCaml code that a call of C returns to starts by doing with the result.
typedef enum {
   RESULT_UNKNOWN,     // perhaps nothing, as with an unboxed float, which is in another register
   RESULT_IS_NUMBER,   // it is treated as a bare number
   RESULT_IS_READ,     // it is stored, compared or followed
   RESULT_IS_RETURNED, // by the OCaml function, and so is surely a value
} ResultUse;

ResultUse ocaml_code_use_of_result(Addr return_address);

#endif
