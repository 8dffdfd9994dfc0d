// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/descriptors.h"

#include "runtimes/ocaml/abi/machine.h"
#include "runtimes/ocaml/abi/versions.h"

// Addresses as linked, so that an index outlives a mapping.
typedef struct {
   UInt return_address, descriptor;
} Entry;

static XArray* indexes; // XArray* of Entry, by binary id

static Bool is_unit_table(const HChar* symbol, const HChar* kind)
{
   SizeT length = VG_(strlen)(symbol), kind_length = VG_(strlen)(kind);
   if (length < kind_length + 6 || !text_starts_with(symbol, "caml"))
      return False;
   const HChar* end = symbol + length - kind_length;
   return text_equals(end, kind) && (end[-1] == '.' || (end[-1] == '_' && end[-2] == '_'));
}

XArray* ocaml_unit_tables(const Binary* binary, const HChar* list, const HChar* kind)
{
   XArray* tables = NEW_ARRAY(Addr);
   Addr at = binary_address_of(binary, list);
   for (Addr table; (table = guest_pointer_at(at)); at += sizeof(Addr))
      VG_(addToXA)(tables, &table);
   if (VG_(sizeXA)(tables) == 0)
      FOR_EACH (const Symbol, symbol, binary->image.symbols)
         if (!symbol->is_code && is_unit_table(symbol->name, kind))
            *ARRAY_SLOT(Addr, tables, VG_(sizeXA)(tables)) = symbol->address + binary->bias;
   return tables;
}

static Int compare_entries(const void* a, const void* b)
{
   return compare_words(((const Entry*)a)->return_address, ((const Entry*)b)->return_address);
}

// A table is a count, and then the descriptors.
static void add_table(XArray* index, Addr table, Addr bias)
{
   Addr at = table + sizeof(UWord);
   Descriptor descriptor;
   for (UWord n = guest_pointer_at(table); n > 0; n--) {
      Addr next = frametable_parse(at, &descriptor);
      if (!next)
         return;
      VG_(addToXA)(index, &(Entry){(UInt)(descriptor.return_address - bias), (UInt)(at - bias)});
      at = next;
   }
}

// Tables hold pointers, which have been relocated by the time that any OCaml code runs.
static const XArray* index_of(Mapping mapping)
{
   if (!indexes)
      indexes = NEW_ARRAY(XArray*);
   XArray** index = ARRAY_SLOT(XArray*, indexes, mapping.binary->id);
   if (*index != NULL)
      return *index;
   *index = NEW_ARRAY(Entry);
   XArray* tables = ocaml_unit_tables(mapping.binary, "caml_frametable", "frametable");
   FOR_EACH (const Addr, table, tables)
      add_table(*index, *table, mapping.bias);
   VG_(deleteXA)(tables);
   VG_(setCmpFnXA)(*index, compare_entries);
   VG_(sortXA)(*index);
   return *index;
}

Bool ocaml_descriptor_in(Range range, Descriptor* descriptor)
{
   if (!ocaml_abi.version)
      return False;
   Mapping mapping = binary_mapping_at(range.start);
   const XArray* index = index_of(mapping);
   const Entry *low = array_begin(index), *end = low + VG_(sizeXA)(index);
   for (const Entry* high = end; low < high;) {
      const Entry* middle = low + (high - low) / 2;
      if (middle->return_address < range.start - mapping.bias)
         low = middle + 1;
      else
         high = middle;
   }
   return low != end && low->return_address + mapping.bias < range.end &&
          frametable_parse(low->descriptor + mapping.bias, descriptor);
}

Allocation ocaml_allocation_at(Addr instruction, UInt size, Descriptor* descriptor)
{
   Addr returns[MAX_ALLOCATION_RETURNS];
   UInt count = ocaml_allocation_returns(instruction, size, returns);
   for (UInt i = 0; i < count; i++)
      if (ocaml_descriptor_at(returns[i], descriptor) && descriptor->n_blocks > 0)
         return DESCRIBED;
   return count > 0 ? UNDESCRIBED : NO_ALLOCATION;
}
