// SPDX-License-Identifier: GPL-2.0-or-later
// As in "%edi", "16(%rsp)", "(%rax,%rcx,4)", "name(%rip)" and "$2".
#include "arch/probe_argument.h"

// Any width of a register stands for the whole, since the argument has a size of its own.
static Int read_register(const HChar** text)
{
   static const HChar* const names[][2] = {{"ax", "al"},  {"cx", "cl"},  {"dx", "dl"},
                                           {"bx", "bl"},  {"spl", "sp"}, {"bpl", "bp"},
                                           {"sil", "si"}, {"dil", "di"}};
   Long number;
   if (!operand_skip(text, "%"))
      return NO_REGISTER;
   if (operand_skip(text, "r") && operand_read_number(text, &number)) {
      *text += VG_(strspn)(*text, "dwb");
      return number >= 8 && number < 16 ? (Int)number : NO_REGISTER;
   }
   operand_skip(text, "e");
   for (UInt i = 0; i < COUNT_OF(names); i++)
      if (operand_skip(text, names[i][0]) || operand_skip(text, names[i][1]))
         return (Int)i;
   return NO_REGISTER;
}

static Bool read_address(const HChar** text, ProbeArgument* argument)
{
   if (!operand_read_displacement(text, argument))
      return False;
   if (operand_skip(text, "(%rip)") || !operand_skip(text, "("))
      return argument->symbol[0] != '\0';
   if (**text != ',' && (argument->base = read_register(text)) == NO_REGISTER)
      return False;
   if (operand_skip(text, ",") && (argument->index = read_register(text)) == NO_REGISTER)
      return False;
   Long scale = 1;
   if (operand_skip(text, ",") && !operand_read_number(text, &scale))
      return False;
   argument->scale = (Int)scale;
   return operand_skip(text, ")");
}

Bool operand_read(const HChar** text, ProbeArgument* argument)
{
   if (operand_skip(text, "$"))
      return operand_read_number(text, &argument->offset);
   if (**text == '%')
      return (argument->base = read_register(text)) != NO_REGISTER;
   return argument->is_in_memory = read_address(text, argument);
}
