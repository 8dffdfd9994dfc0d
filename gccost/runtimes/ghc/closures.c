// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ghc/closures.h"

#include "runtimes/ghc/names.h"

enum {
   FIRST_CONSTRUCTOR = 1,
   FIRST_FUNCTION = 8,
   STATIC_FUNCTION = 14,
   FIRST_THUNK = 15,
   STATIC_THUNK = 21,
   SELECTOR = 22,
   APPLICATION = 24,
   PARTIAL_APPLICATION = 25,
   BLACK_HOLE = 38,
   FIRST_MVAR = 39,
   BYTE_ARRAY = 42,
   FIRST_ARRAY = 43,
   FIRST_MUTABLE = 47,
   THREAD = 52,
   STACK = 53,
   FIRST_SMALL_ARRAY = 59,
   COMPACT_REGION = 63,
   MOST_FIELDS = 1 << 12,
};

typedef struct {
   UInt pointers, others, type, references;
} InfoTable;

static const InfoTable* table_of(Addr info)
{
   Addr table = info - sizeof(InfoTable);
   return info % sizeof(Addr) == 0 && guest_is_readable(table, sizeof(InfoTable))
             ? (const InfoTable*)table
             : NULL;
}

static UInt type_of(Addr info)
{
   const InfoTable* table = table_of(info);
   return table ? table->type : 0;
}

const HChar* ghc_why_layout_is_unknown(const Binary* runtime)
{
   static const struct {
      const HChar* name;
      UInt type;
   } known[] = {{"stg_PAP_info", PARTIAL_APPLICATION},
                {"stg_BLACKHOLE_info", BLACK_HOLE},
                {"stg_ARR_WORDS_info", BYTE_ARRAY},
                {"stg_STACK_info", STACK},
                {"stg_SMALL_MUT_ARR_PTRS_CLEAN_info", FIRST_SMALL_ARRAY}};
   if (binary_find_symbol(runtime, "CCS_MAIN"))
      return "a build for profiling has other objects";
   for (UInt i = 0; i < COUNT_OF(known); i++)
      if (type_of(binary_address_of(runtime, known[i].name)) != known[i].type)
         return "the layout of this version of GHC is not known";
   return NULL;
}

static Bool is_code(const Binary* binary, Addr address)
{
   FOR_EACH (const CodeSection, section, binary->image.sections)
      if (range_contains(section->range, address - binary->bias))
         return True;
   return False;
}

static Bool is_array(UInt type)
{
   return (type >= FIRST_ARRAY && type < FIRST_MUTABLE) ||
          (type >= FIRST_SMALL_ARRAY && type < COMPACT_REGION);
}

Bool ghc_closure_type(const Binary* binary, Addr info, ClosureType* result)
{
   const InfoTable* table = is_code(binary, info) ? table_of(info) : NULL;
   if (!table)
      return False;
   UInt type = table->type, fields = table->pointers + table->others;
   Bool is_mutable =
      (type >= FIRST_MVAR && type < BYTE_ARRAY) || (type >= FIRST_MUTABLE && type < THREAD);
   if ((type >= FIRST_CONSTRUCTOR && type < FIRST_FUNCTION) || is_mutable)
      *result = (ClosureType){is_mutable ? BLOCK_ABSTRACT : BLOCK_RECORD, 1 + fields};
   else if (type >= FIRST_FUNCTION && type < STATIC_FUNCTION)
      *result = (ClosureType){BLOCK_CLOSURE, 1 + fields};
   else if (type >= FIRST_THUNK && type < STATIC_THUNK)
      *result = (ClosureType){BLOCK_THUNK, 2 + fields};
   else if (type == SELECTOR)
      *result = (ClosureType){BLOCK_THUNK, 3};
   else if (type == APPLICATION || type == PARTIAL_APPLICATION)
      *result = (ClosureType){type == APPLICATION ? BLOCK_THUNK : BLOCK_CLOSURE, 0, True};
   else if (type == BYTE_ARRAY || is_array(type))
      *result = (ClosureType){type == BYTE_ARRAY ? BLOCK_STRING : BLOCK_ARRAY};
   else
      return False;
   return result->words < MOST_FIELDS;
}

// The table is preceded by the offset of a description, such as "base:GHC.Maybe.Just".
HChar* ghc_constructor_name(Addr info)
{
   Long offset;
   if (!guest_read_integer(info - sizeof(InfoTable) - sizeof(Addr), -4, &offset))
      return NULL;
   const HChar *text = guest_text(info + offset), *colon = text ? VG_(strchr)(text, ':') : NULL;
   return colon ? text_make_printable(text_format("%s", colon + 1 + ghc_modules_length(colon + 1)))
                : NULL;
}

UWord ghc_variable_words(Addr object)
{
   UInt type = type_of(guest_pointer_at(object));
   UWord first = guest_pointer_at(object + sizeof(Addr));
   UWord second = guest_pointer_at(object + 2 * sizeof(Addr));
   return type == BYTE_ARRAY            ? 2 + (first + sizeof(Addr) - 1) / sizeof(Addr)
          : type == PARTIAL_APPLICATION ? 3 + (first >> 32)
          : type == APPLICATION         ? 4 + (second >> 32)
          : !is_array(type)             ? 0
          : type < FIRST_SMALL_ARRAY    ? 3 + second
                                        : 2 + first;
}

Bool ghc_is_opaque(Addr object)
{
   return type_of(guest_pointer_at(object)) == BYTE_ARRAY;
}
