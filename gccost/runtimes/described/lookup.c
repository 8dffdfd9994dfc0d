// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/described/lookup.h"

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

static Bool skip_code(const HChar** code, const HChar* expected)
{
   Bool is_there = text_starts_with(*code, expected);
   *code += is_there ? VG_(strlen)(expected) : 0;
   return is_there;
}

// Without optimisation, the argument goes to %rax by way of the frame, and the fields of a larger
// function are loaded in no particular order.
static Bool read_accessor(const HChar* code, UWord* offset)
{
   static const HChar endbr64[] = "\xf3\x0f\x1e\xfa", pop_and_return[] = "\x5d\xc3";
   static const HChar through_frame[] = "\x55\x48\x89\xe5\x48\x89\x7d\xf8\x48\x8b\x45\xf8";
   enum { LOOKED_AT = 32, RAX = 0, RDI = 7, BYTE_OFFSET = 1, WORD_OFFSET = 2 };
   if (!guest_is_readable((Addr)code, LOOKED_AT))
      return False;
   skip_code(&code, endbr64);
   Bool has_frame = skip_code(&code, through_frame);
   if (!skip_code(&code, "\x48\x8b") && !skip_code(&code, "\x48\x89")) // a load, or a store
      return False;
   UInt form = (UChar)*code >> 6, base = (UChar)*code % 8;
   Int size = form == BYTE_OFFSET ? 1 : 4;
   Long displacement;
   if (base != (has_frame ? RAX : RDI) || (form != BYTE_OFFSET && form != WORD_OFFSET) ||
       !guest_read_integer((Addr)code + 1, -size, &displacement))
      return False;
   *offset = (UWord)displacement;
   return displacement >= 0 && (!has_frame || text_starts_with(code + 1 + size, pop_and_return));
}

Bool lookup_offset(const Binary* binary, const HChar* field, UWord* offset)
{
   if (!VG_(isdigit)(field[0]))
      return read_accessor((const HChar*)binary_address_of(binary, field), offset);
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
