// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/carrier_search.h"

#include "engine/costs/counters.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/stubs/unboxed.h"

// A search reads this many fields. In a result it reads one more for every few instructions of the
// call, which is enough for all that the call can have allocated.
enum { FIELDS_SEARCHED = 128, INSTRUCTIONS_PER_FIELD = 16 };

// By enum caml_ba_kind.
static Elements elements_of_kind(UChar kind)
{
   enum { SINT8 = 2, UINT8 = 3, NATIVE_INT = 9, CHAR = 12 };
   if (kind == SINT8 || kind == UINT8 || kind == CHAR)
      return ELEMENTS_BYTES;
   return kind > UINT8 && kind <= NATIVE_INT ? ELEMENTS_INTEGERS : ELEMENTS_FLOATS;
}

Bool ocaml_describe_carrier(Addr value, UWord header, Carrier* carrier)
{
   enum { MANAGED_OR_MAPPED = 0x600 };
   static Addr recent_name; // and not the table's address, which malloc may give to another
   static Bool is_bigarray, is_integer;
   SizeT size = header_words(header) * sizeof(UWord);
   if (size == 0 || !guest_is_readable(value, size))
      return False;
   const UWord* words = (const UWord*)value;
   carrier->contents = (Range){value, value + size};
   carrier->release = FREED_BY_HAND;
   if (header_tag(header) != CUSTOM_TAG)
      return True;

   if (guest_pointer_at(words[0]) != recent_name) {
      recent_name = guest_pointer_at(words[0]);
      is_bigarray = custom_is_bigarray(words[0]);
      is_integer =
         custom_is_named(words[0], "_n") || custom_is_named(words[0], "_j"); // nativeint, int64
   }
   Bool has_finaliser = operations_finaliser(words[0]) != 0;
   carrier->contents.start += sizeof(UWord);
   carrier->is_bare = is_integer && !has_finaliser;
   if (is_bigarray && header_words(header) > BIGARRAY_FLAGS) {
      carrier->contents.end = carrier->contents.start + sizeof(Addr); // its data
      carrier->elements = elements_of_kind((UChar)words[BIGARRAY_FLAGS]);
      carrier->release =
         words[BIGARRAY_FLAGS] & MANAGED_OR_MAPPED ? FREED_BY_RUNTIME : FREED_BY_HAND;
   } else if (has_finaliser) {
      carrier->release = FREED_BY_FINALISER;
   }
   return True;
}

static void offer_word(const Edge* edge, UWord word, Bool is_naked)
{
   // An odd word is an integer: the pointer with its low bit set, or shifted as by Val_long.
   const UWord forms[] = {word & ~(UWord)1, word >> 1};
   for (UInt i = 0; i < (word & 1 ? 2U : 1U); i++) {
      Carrier carrier = {running_call()->open.id,
                         stub_listener->place(edge, NULL),
                         {(Addr)&forms[i], (Addr)&forms[i + 1]},
                         .is_bare = True,
                         .is_naked = is_naked && !(word & 1),
                         .declaration = DECLARES_BYTES};
      if (stub_listener->carrier(&carrier))
         return;
   }
}

// A string may hold anything, so a word counts only if it is the address of one of the call's
// blocks.
static void search_string(Carrier string, ULong* budget)
{
   Range contents = string.contents;
   string.is_bare = True;
   string.declaration = DECLARES_BYTES;
   for (Addr at = contents.start; at + sizeof(Addr) < contents.end && *budget > 0;
        at += sizeof(Addr), --*budget) {
      string.contents = (Range){at, at + sizeof(Addr)};
      stub_listener->carrier(&string);
   }
}

// Searches a value breadth first.
static void search(const Edge* edge, UWord root, ULong budget)
{
   static XArray* queue;
   if (!queue)
      queue = NEW_ARRAY(Addr);
   ULong bytes_budget = FIELDS_SEARCHED; // apart, so that text does not crowd out the fields
   array_clear(queue);
   VG_(addToXA)(queue, &root);
   for (Word next = 0; next < VG_(sizeXA)(queue); next++) {
      UWord header;
      Addr value = *(Addr*)VG_(indexXA)(queue, next);
      Carrier carrier = {running_call()->open.id, stub_listener->place(edge, NULL)};
      if (!value_header(value, &header) || !ocaml_describe_carrier(value, header, &carrier))
         continue;
      if (header_tag(header) == CUSTOM_TAG || header_tag(header) == ABSTRACT_TAG) {
         stub_listener->carrier(&carrier);
         continue;
      }
      if (header_tag(header) == STRING_TAG)
         search_string(carrier, &bytes_budget);
      UWord size = header_tag(header) < CONTINUATION_TAG ? header_words(header) : 0;
      for (UWord i = 0; i < size && budget > 0; i++, budget--) {
         UWord field = ((const UWord*)value)[i];
         if (!value_is_in_heap(field))
            offer_word(edge, field, True);
         else
            VG_(addToXA)(queue, &field);
      }
   }
}

void ocaml_search_for_carriers(const Edge* edge, const Registers* registers)
{
   UWord result = registers ? guest_result(registers) : 1;
   if (value_is_in_heap(result))
      search(edge, result,
             FIELDS_SEARCHED +
                (counters_clock() - running_call()->open.began) / INSTRUCTIONS_PER_FIELD);
   else
      offer_word(edge, result, result % 2 == 0 && ocaml_returns_value(edge));
   for (UInt i = 0; i < N_ARGUMENT_REGISTERS; i++)
      if (value_is_in_heap(running_call()->open.arguments[i]))
         search(edge, running_call()->open.arguments[i], FIELDS_SEARCHED);
}
