// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/probe_argument.h"

Bool operand_skip(const HChar** text, const HChar* expected)
{
   if (!text_starts_with(*text, expected))
      return False;
   *text += VG_(strlen)(expected);
   return True;
}

Bool operand_read_number(const HChar** text, Long* number)
{
   HChar* end;
   if (!VG_(isdigit)((*text)[**text == '-' || **text == '+']))
      return False;
   *number = VG_(strtoll10)(*text, &end);
   *text = end;
   return True;
}

Bool operand_read_displacement(const HChar** text, ProbeArgument* argument)
{
   if (operand_read_number(text, &argument->offset) && !operand_skip(text, "+"))
      return True;
   SizeT length = VG_(strcspn)(*text, "(]+- ");
   if (length > LONGEST_OPERAND_SYMBOL)
      return False;
   VG_(memcpy)(argument->symbol, *text, length);
   *text += length;
   Long more = 0;
   operand_read_number(text, &more);
   argument->offset = (Long)((ULong)argument->offset + (ULong)more);
   return True;
}

// Spaces divide the arguments, except within brackets.
static const HChar* next_argument(const HChar* text)
{
   for (Bool is_in_brackets = False; *text && (*text != ' ' || is_in_brackets); text++)
      is_in_brackets = *text == '[' || (is_in_brackets && *text != ']');
   return text + VG_(strspn)(text, " ");
}

Bool probe_argument_parse(const HChar* text, UInt index, ProbeArgument* argument)
{
   for (; index > 0; index--)
      text = next_argument(text);
   Long size;
   if (!operand_read_number(&text, &size) || !operand_skip(&text, "@") || size < -8 || size > 8 ||
       __builtin_popcountll((ULong)(size < 0 ? -size : size)) != 1)
      return False;
   *argument = (ProbeArgument){(Int)size, .base = NO_REGISTER, .index = NO_REGISTER};
   return operand_read(&text, argument) && (*text == ' ' || *text == '\0');
}
