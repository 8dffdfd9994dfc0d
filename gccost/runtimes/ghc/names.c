// SPDX-License-Identifier: GPL-2.0-or-later
// A symbol is [PACKAGE_]MODULE_NAME_info. Within each part, punctuation has two-letter escapes.
#include "runtimes/ghc/names.h"

static Bool ends_with(const HChar* text, const HChar* end, const HChar* suffix)
{
   SizeT length = VG_(strlen)(suffix);
   return (SizeT)(end - text) > length && text_starts_with(end - length, suffix);
}

// Returns 0 for an escape that has no single character, such as a tuple's.
static HChar unescape(const HChar* escape)
{
   static const HChar* const table[] = {
      "ZL(", "ZR)", "ZM[", "ZN]", "ZC:", "ZZZ", "zzz", "za&",  "zb|", "zc^", "zd$", "ze=", "zg>",
      "zh#", "zi.", "zl<", "zm-", "zn!", "zp+", "zq'", "zr\\", "zs/", "zt*", "zu_", "zv%"};
   for (UInt i = 0; i < COUNT_OF(table); i++)
      if (table[i][0] == escape[0] && table[i][1] == escape[1])
         return table[i][2];
   return 0;
}

HChar* ghc_readable_name(const HChar* symbol)
{
   const HChar* end = symbol + VG_(strlen)(symbol);
   if (!ends_with(symbol, end, "_info"))
      return NULL;
   end -= VG_(strlen)(ends_with(symbol, end, "_con_info") ? "_con_info" : "_info");
   UInt n_parts = 1;
   for (const HChar* c = symbol; c < end; c++)
      n_parts += *c == '_';
   const HChar* from = n_parts == 3 ? VG_(strchr)(symbol, '_') + 1 : symbol;
   if (n_parts < 2 || n_parts > 3 || *from < 'A' || *from > 'Z')
      return NULL;

   HChar* readable = VG_(calloc)("gccost.name", VG_(strlen)(symbol) + 1, 1);
   for (HChar* to = readable; from < end; to++) {
      HChar plain = unescape(from);
      *to = plain ? plain : *from == '_' ? '.' : *from;
      from += plain ? 2 : 1;
   }
   return readable;
}

SizeT ghc_modules_length(const HChar* name)
{
   const HChar* own = name;
   while (*own >= 'A' && *own <= 'Z' && VG_(strchr)(own, '.'))
      own = VG_(strchr)(own, '.') + 1;
   return own - name;
}
