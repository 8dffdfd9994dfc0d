// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/names.h"

#define PREFIX "caml"
#define DUNE_PREFIX "Dune__exe__" // which dune puts before every module of an executable

static Bool is_upper(HChar c)
{
   return c >= 'A' && c <= 'Z';
}

Bool ocaml_is_function_symbol(const HChar* symbol)
{
   if (!text_starts_with(symbol, PREFIX))
      return False;
   const HChar* unit = symbol + sizeof PREFIX - 1;
   return (is_upper(*unit) || VG_(isdigit)(*unit) || *unit == '$') &&
          (VG_(strstr)(unit, "__") || VG_(strchr)(unit, '.'));
}

Bool ocaml_is_apply_symbol(const HChar* symbol)
{
   static const HChar* const families[] = {"caml_apply", "caml_curry", "caml_tuplify", "caml_send"};
   for (UInt i = 0; i < COUNT_OF(families); i++) {
      if (!text_starts_with(symbol, families[i]))
         continue;
      const HChar* arity = symbol + VG_(strlen)(families[i]);
      const HChar* rest = arity + VG_(strspn)(arity, "0123456789_");
      return VG_(isdigit)(*arity) && (*rest == '\0' || text_equals(rest, "app"));
   }
   return False;
}

static Int hex_digit(HChar c)
{
   return VG_(isdigit)(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

// Copies one character, undoing an escape, and returns how many it took.
static SizeT copy_character(const HChar* from, HChar* to)
{
   Int high = from[0] == '$' ? hex_digit(from[1]) : -1;
   Int low = high >= 0 ? hex_digit(from[2]) : -1;
   Bool is_escape = low >= 0 && high + low > 0;
   *to = (HChar)(is_escape ? high * 16 + low : from[0]);
   return is_escape ? 3 : 1;
}

static const HChar* end_without_stamp(const HChar* name)
{
   const HChar* end = name + VG_(strlen)(name);
   const HChar* underscore = VG_(strrchr)(name, '_');
   Bool has_stamp = underscore && underscore > name && underscore + 1 < end &&
                    underscore + 1 + VG_(strspn)(underscore + 1, "0123456789") == end;
   Bool is_anonymous = underscore == name + 3 && text_starts_with(name, "fun");
   return has_stamp && !is_anonymous ? underscore : end;
}

// Before 4.13, the standard library's units had names like Stdlib__list.
static Bool starts_module(const HChar* unit, const HChar* separator)
{
   return text_starts_with(separator, "__") &&
          (is_upper(separator[2]) ||
           (text_starts_with(unit, "Stdlib__") && separator == unit + 6 && separator[2] != '_'));
}

// With "__" as the only separator, the unit ends at the first that no module name follows.
static const HChar* end_of_unit(const HChar* unit)
{
   const HChar* end = VG_(strchr)(unit, '.');
   if (end)
      return end;
   end = VG_(strstr)(unit, "__");
   while (end && starts_module(unit, end) && VG_(strstr)(end + 2, "__"))
      end = VG_(strstr)(end + 2, "__");
   return end;
}

HChar* ocaml_readable_name(const HChar* symbol)
{
   if (!ocaml_is_function_symbol(symbol))
      return NULL;
   const HChar* unit = symbol + sizeof PREFIX - 1;
   if (text_starts_with(unit, DUNE_PREFIX) && end_of_unit(unit + sizeof DUNE_PREFIX - 1))
      unit += sizeof DUNE_PREFIX - 1;
   const HChar *from = unit, *unit_end = end_of_unit(unit);

   HChar* readable = VG_(malloc)("gccost.name", VG_(strlen)(symbol) + 1);
   HChar* to = readable;
   for (; from < unit_end; to++) {
      if (from + 2 < unit_end && starts_module(unit, from)) {
         *to++ = '.';
         *to = (HChar)(from[2] >= 'a' && from[2] <= 'z' ? from[2] - 'a' + 'A' : from[2]);
         from += 3;
      } else {
         from += copy_character(from, to);
      }
   }
   *to++ = '.';
   from = unit_end + (*unit_end == '.' ? 1 : 2);
   for (const HChar* end = end_without_stamp(from); from < end; to++)
      from += copy_character(from, to);
   *to = '\0';
   return readable;
}
