// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/described/lookup.h"

#include "arch/machine_code.h"
#include "engine/symbols/naming.h"
#include "engine/translate/probes.h"

static Bool names_match(const HChar* name, const HChar* wanted)
{
   const HChar* rest = text_after(name, wanted);
   return rest && (*rest == '\0' || *rest == '(' || name + name_length_without_clone(name) == rest);
}

Bool lookup_function_matches(const Function* function, const HChar* wanted)
{
   FOR_EACH_ALIAS (alias, function)
      if (names_match(alias->name, wanted))
         return True;
   return function->name && names_match(function->name, wanted);
}

// A compiler's `f.cold` is a fragment, which no call enters, so it does not show that `f` exists.
static Bool stands_for(const Symbol* symbol, const HChar* wanted)
{
   return names_match(symbol->name, wanted) &&
          !VG_(strstr)(symbol->name + VG_(strlen)(wanted), ".cold");
}

Bool lookup_has_function(const Binary* binary, const HChar* wanted)
{
   FOR_EACH (const Symbol, symbol, binary->image.symbols)
      if (symbol->is_code && stands_for(symbol, wanted))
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
      if (stands_for(symbol, wanted))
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

static Bool has_function(const void* binary, const HChar* wanted)
{
   return lookup_has_function(binary, wanted);
}

Bool lookup_has_any_function(const Binary* binary, const HChar* list)
{
   return description_list_has(list, has_function, binary);
}

static Bool has(const void* binary, const HChar* wanted)
{
   return lookup_has(binary, wanted);
}

const HChar* lookup_first_missing(const Binary* binary, const Description* description)
{
   FOR_EACH (const HChar*, name, description->required)
      if (!lookup_has(binary, *name))
         return *name;
   FOR_EACH (const Need, need, description->needs)
      if ((!need->condition || lookup_has(binary, need->condition)) &&
          !description_list_has(need->choices, has, binary))
         return need->choices;
   return NULL;
}

static Range loaded_constants(const Binary* binary)
{
   Range linked = binary->image.constants;
   Range loaded = {linked.start + binary->bias, linked.end + binary->bias};
   return guest_is_readable(loaded.start, loaded.end - loaded.start) ? loaded : (Range){0, 0};
}

// Narrows `rest` to what follows the text.
static Bool skip_past(Range* rest, const HChar* text)
{
   SizeT length = VG_(strlen)(text);
   for (Addr at = rest->start; at + length <= rest->end; at++)
      if (*(const HChar*)at == text[0] && VG_(memcmp)((const void*)at, text, length) == 0) {
         rest->start = at + length;
         return True;
      }
   return False;
}

Bool lookup_has_text(const Binary* binary, const HChar* text)
{
   Range rest = loaded_constants(binary);
   return skip_past(&rest, text);
}

static const HChar* version_after(const Binary* binary, const HChar* text)
{
   for (Range rest = loaded_constants(binary); skip_past(&rest, text);) {
      HChar window[16] = "";
      VG_(memcpy)
      (window, (const void*)rest.start, VG_MIN(sizeof window - 1, rest.end - rest.start));
      HChar* version = window + VG_(strspn)(window, " ");
      SizeT major = VG_(strspn)(version, "0123456789");
      if (major > 0 && version[major] == '.' && VG_(isdigit)(version[major + 1])) {
         version[major + 1 + VG_(strspn)(version + major + 1, "0123456789")] = '\0';
         return text_format("%s", version);
      }
   }
   return NULL;
}

static const HChar* version_in_bytes(const Binary* binary, const Variant* variant)
{
   const Symbol* symbol = lookup_variable(binary, variant->sought);
   Long major, minor;
   if (!symbol || VG_MAX(variant->major, variant->minor) >= symbol->size ||
       !guest_read_integer(symbol->address + binary->bias + variant->major, 1, &major) ||
       !guest_read_integer(symbol->address + binary->bias + variant->minor, 1, &minor))
      return NULL;
   // An executable's copy of a library's constant is still empty.
   return major || minor ? text_format("%lld.%lld", major, minor) : NULL;
}

const HChar* lookup_variant(const Binary* binary, const XArray* variants)
{
   FOR_EACH (const Variant, variant, variants) {
      const HChar* label = variant->kind == BY_TEXT    ? version_after(binary, variant->sought)
                           : variant->kind == BY_BYTES ? version_in_bytes(binary, variant)
                           : binary_find_symbol(binary, variant->sought) ? variant->label
                                                                         : NULL;
      if (label)
         return text_equals(label, "?") ? NULL : label;
   }
   return NULL;
}
