// SPDX-License-Identifier: GPL-2.0-or-later
// As in "x0", "[sp, 16]", "[x0, x1, lsl 3]", "[x0, #:lo12:name]" and "2".
#include "arch/probe_argument.h"

static Int read_register(const HChar** text)
{
   enum { STACK_POINTER = 31 };
   Long number;
   if (operand_skip(text, "sp"))
      return STACK_POINTER;
   Bool is_read =
      (operand_skip(text, "x") || operand_skip(text, "w")) && operand_read_number(text, &number);
   return is_read && number >= 0 && number < STACK_POINTER ? (Int)number : NO_REGISTER;
}

static Bool skip_comma(const HChar** text)
{
   return operand_skip(text, ", ") || operand_skip(text, ",");
}

static Bool read_constant(const HChar** text, Long* number)
{
   operand_skip(text, "#");
   return operand_read_number(text, number);
}

// What follows the base register.
static Bool read_offset(const HChar** text, ProbeArgument* argument)
{
   if (operand_skip(text, "#:lo12:") || operand_skip(text, ":lo12:")) {
      argument->base = NO_REGISTER; // it has the rest of the symbol's address
      return operand_read_displacement(text, argument) && argument->symbol[0];
   }
   if (**text != 'x')
      return read_constant(text, &argument->offset);
   Long shift = 0;
   if ((argument->index = read_register(text)) == NO_REGISTER ||
       (skip_comma(text) && !(operand_skip(text, "lsl ") && read_constant(text, &shift))) ||
       shift < 0 || shift > 3)
      return False;
   argument->scale = 1 << shift;
   return True;
}

Bool operand_read(const HChar** text, ProbeArgument* argument)
{
   argument->is_in_memory = operand_skip(text, "[");
   if (!argument->is_in_memory && read_constant(text, &argument->offset))
      return True;
   if ((argument->base = read_register(text)) == NO_REGISTER)
      return False;
   return !argument->is_in_memory ||
          ((!skip_comma(text) || read_offset(text, argument)) && operand_skip(text, "]"));
}
