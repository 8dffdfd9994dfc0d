// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/described/lookup.h"

#include "arch/machine_code.h"
#include "engine/symbols/naming.h"
#include "engine/translate/probes.h"

static Bool names_match(const HChar* name, const HChar* wanted)
{
   if (name[0] != wanted[0])
      return False;
   SizeT length = VG_(strlen)(wanted);
   return VG_(strncmp)(name, wanted, length) == 0 && (name[length] == '\0' || name[length] == '(' ||
                                                      name_length_without_clone(name) == length);
}

Bool lookup_function_matches(const Function* function, const HChar* wanted)
{
   FOR_EACH_ALIAS (alias, function)
      if (names_match(alias->name, wanted))
         return True;
   return function->name && names_match(function->name, wanted);
}

Bool lookup_has_function(const Binary* binary, const HChar* wanted)
{
   FOR_EACH (const Symbol, symbol, binary->image.symbols)
      if (symbol->name[0] == wanted[0] && symbol->is_code && names_match(symbol->name, wanted))
         return True;
   return False;
}

// Link-time optimisation only renames.
Bool lookup_keeps_arguments(const Binary* binary, const HChar* wanted)
{
   FOR_EACH (const Symbol, symbol, binary->image.symbols)
      if (names_match(symbol->name, wanted) &&
          (VG_(strstr)(symbol->name, ".constprop.") || VG_(strstr)(symbol->name, ".isra.") ||
           VG_(strstr)(symbol->name, ".part.")))
         return False;
   return True;
}

Bool lookup_has(const Binary* binary, const HChar* wanted)
{
   FOR_EACH (const Symbol, symbol, binary->image.symbols)
      if (symbol->name[0] == wanted[0] && names_match(symbol->name, wanted))
         return True;
   FOR_EACH (const Probe, probe, binary->image.probes)
      if (probe_is_named(probe, wanted))
         return True;
   return False;
}

HChar* lookup_why_not(const Binary* binary, const HChar* wanted, const HChar* kind)
{
   return lookup_has(binary, wanted) ? text_format("%s is not %s", wanted, kind)
                                     : text_format("%s never appeared", wanted);
}

const Symbol* lookup_variable(const Binary* binary, const HChar* wanted)
{
   const Symbol* fallback = NULL;
   SizeT length = VG_(strlen)(wanted);
   FOR_EACH (const Symbol, symbol, binary->image.symbols) {
      if (symbol->is_code || !text_starts_with(symbol->name, wanted))
         continue;
      if (symbol->name[length] == '\0' && !symbol->is_private)
         return symbol;
      if (symbol->name[length] == '\0' || (symbol->name[length] == '.' && !fallback))
         fallback = symbol;
   }
   return fallback;
}

const Symbol* lookup_integer(const Binary* binary, const HChar* wanted)
{
   const Symbol* symbol = lookup_variable(binary, wanted);
   Bool fits = symbol && symbol->size <= sizeof(Long) && __builtin_popcount(symbol->size) == 1;
   return fits ? symbol : NULL;
}

Bool lookup_offset(const Binary* binary, const HChar* field, UWord* offset)
{
   if (!VG_(isdigit)(field[0]))
      return machine_code_read_accessor(binary_address_of(binary, field), offset);
   *offset = (UWord)(text_starts_with(field, "0x") ? VG_(strtoll16)(field, NULL)
                                                   : VG_(strtoll10)(field, NULL));
   return True;
}

Bool lookup_has_text(const Binary* binary, const HChar* text)
{
   Range constants = binary->image.constants;
   SizeT size = constants.end - constants.start, length = VG_(strlen)(text);
   const HChar* bytes = (const HChar*)(constants.start + binary->bias);
   if (!guest_is_readable((Addr)bytes, size))
      return False;
   for (SizeT at = 0; at + length <= size; at++)
      if (bytes[at] == text[0] && VG_(memcmp)(bytes + at, text, length) == 0)
         return True;
   return False;
}
