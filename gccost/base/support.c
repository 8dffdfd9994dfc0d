// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/support.h"

HChar* text_format(const HChar* format, ...)
{
   HChar* text = NULL;
   for (UInt size = 128;; size *= 4) {
      text = VG_(realloc)("gccost.text", text, size);
      va_list arguments;
      va_start(arguments, format);
      UInt length = VG_(vsnprintf)(text, (Int)size, format, arguments);
      va_end(arguments);
      if (length + 1 < size)
         return text;
   }
}

HChar* text_make_printable(HChar* text)
{
   for (UChar* c = (UChar*)text; *c; c++) {
      Bool is_utf8_c1_control = c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0;
      if (is_utf8_c1_control)
         c[0] = c[1] = '?';
      else if (*c < ' ' || *c == 0x7f)
         *c = '?';
   }
   return text;
}
