// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/globals.h"

#include "base/guest.h"
#include "runtimes/ocaml/abi/descriptors.h"
#include "runtimes/ocaml/abi/names.h"

typedef struct {
   Addr table; // as linked: the unit's static blocks, and then 0
   const HChar* symbol;
} Unit;

static XArray* units; // XArray* of Unit, by binary id. Finding them takes a search of every symbol
static void (*visitor)(Addr static_block, const HChar* unit);

static const HChar* symbol_of_table(const Binary* binary, Addr linked)
{
   const Symbol* end = binary_symbols_end(binary);
   for (const Symbol* symbol = binary_symbols_from(binary, linked);
        symbol != end && symbol->address == linked; symbol++)
      if (VG_(strstr)(symbol->name, "gc_roots"))
         return symbol->name;
   return NULL;
}

static const XArray* units_of(const Binary* binary)
{
   if (!units)
      units = NEW_ARRAY(XArray*);
   XArray** known = ARRAY_SLOT(XArray*, units, binary->id);
   if (!*known) {
      *known = NEW_ARRAY(Unit);
      XArray* tables = ocaml_unit_tables(binary, "caml_globals", "gc_roots");
      FOR_EACH (const Addr, table, tables) {
         Addr linked = *table - binary->bias;
         VG_(addToXA)(*known, &(Unit){linked, symbol_of_table(binary, linked)});
      }
      VG_(deleteXA)(tables);
   }
   return *known;
}

static void visit_binary(const Binary* binary)
{
   const XArray* own = units_of(binary);
   FOR_EACH (const Unit, unit, own)
      for (Addr at = unit->table + binary->bias; guest_pointer_at(at); at += sizeof(Addr))
         visitor(guest_pointer_at(at), unit->symbol);
}

void ocaml_visit_globals(void (*visit)(Addr static_block, const HChar* unit))
{
   visitor = visit;
   binaries_visit_loaded(visit_binary);
}

HChar* ocaml_unit_name(const HChar* unit)
{
   HChar* name = ocaml_readable_name(unit);
   if (name)
      *VG_(strrchr)(name, '.') = '\0';
   return name ? text_make_printable(name) : NULL;
}
