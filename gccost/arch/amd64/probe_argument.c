// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/probe_argument.h"

static Bool skip(const HChar** text, const HChar* expected)
{
   if (!text_starts_with(*text, expected))
      return False;
   *text += VG_(strlen)(expected);
   return True;
}

static Bool read_number(const HChar** text, Long* number)
{
   HChar* end;
   if (!VG_(isdigit)((*text)[**text == '-' || **text == '+']))
      return False;
   *number = VG_(strtoll10)(*text, &end);
   *text = end;
   return True;
}

// Any width of a register stands for the whole, since the argument has a size of its own.
static Int read_register(const HChar** text)
{
   static const HChar* const names[][2] = {{"ax", "al"},  {"cx", "cl"},  {"dx", "dl"},
                                           {"bx", "bl"},  {"spl", "sp"}, {"bpl", "bp"},
                                           {"sil", "si"}, {"dil", "di"}};
   Long number;
   if (!skip(text, "%"))
      return NO_REGISTER;
   if (skip(text, "r") && read_number(text, &number)) {
      *text += VG_(strspn)(*text, "dwb");
      return number >= 8 && number < 16 ? (Int)number : NO_REGISTER;
   }
   skip(text, "e");
   for (UInt i = 0; i < COUNT_OF(names); i++)
      if (skip(text, names[i][0]) || skip(text, names[i][1]))
         return (Int)i;
   return NO_REGISTER;
}

// "8", "name", "8+name" or "name+8".
static Bool read_displacement(const HChar** text, ProbeArgument* argument)
{
   if (read_number(text, &argument->offset) && !skip(text, "+"))
      return True;
   SizeT length = VG_(strcspn)(*text, "(+- ");
   if (length > LONGEST_OPERAND_SYMBOL)
      return False;
   VG_(memcpy)(argument->symbol, *text, length);
   *text += length;
   Long more = 0;
   read_number(text, &more);
   argument->offset = (Long)((ULong)argument->offset + (ULong)more);
   return True;
}

static Bool read_address(const HChar** text, ProbeArgument* argument)
{
   if (!read_displacement(text, argument))
      return False;
   if (skip(text, "(%rip)") || !skip(text, "("))
      return argument->symbol[0] != '\0';
   if (**text != ',' && (argument->base = read_register(text)) == NO_REGISTER)
      return False;
   if (skip(text, ",") && (argument->index = read_register(text)) == NO_REGISTER)
      return False;
   Long scale = 1;
   if (skip(text, ",") && !read_number(text, &scale))
      return False;
   argument->scale = (Int)scale;
   return skip(text, ")");
}

Bool probe_argument_parse(const HChar* text, UInt index, ProbeArgument* argument)
{
   for (; index > 0; index--) {
      text += VG_(strcspn)(text, " ");
      text += VG_(strspn)(text, " ");
   }
   Long size;
   if (!read_number(&text, &size) || !skip(&text, "@") || size < -8 || size > 8 ||
       __builtin_popcountll((ULong)(size < 0 ? -size : size)) != 1)
      return False;
   *argument = (ProbeArgument){(Int)size, .base = NO_REGISTER, .index = NO_REGISTER};
   Bool is_read;
   if (skip(&text, "$"))
      is_read = read_number(&text, &argument->offset);
   else if (*text == '%')
      is_read = (argument->base = read_register(&text)) != NO_REGISTER;
   else
      is_read = argument->is_in_memory = read_address(&text, argument);
   return is_read && (*text == ' ' || *text == '\0');
}
