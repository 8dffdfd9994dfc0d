// SPDX-License-Identifier: GPL-2.0-or-later
// The layout of OCaml's heap blocks, which is the same in every version.
#ifndef GCCOST_OCAML_VALUE_H
#define GCCOST_OCAML_VALUE_H

#include "base/guest.h"

enum {
   CONTINUATION_TAG = 245,
   CLOSURE_TAG = 247,
   INFIX_TAG = 249,
   NO_SCAN_TAG = 251,
   ABSTRACT_TAG = 251,
   STRING_TAG = 252,
   DOUBLE_TAG = 253,
   DOUBLE_ARRAY_TAG = 254,
   CUSTOM_TAG = 255
};
enum { COLOUR_BITS = 3 << 8, FREE_IN_OCAML_4 = 2 << 8, MAX_YOUNG_WORDS = 256 };

static inline Bool value_header(Addr value, UWord* header)
{
   return guest_read_word(value - sizeof(UWord), header);
}

static inline UWord header_words(UWord header)
{
   return header >> 10;
}

static inline UWord header_words_with_header(UWord header)
{
   return header_words(header) + 1;
}

static inline UInt header_tag(UWord header)
{
   return header & 0xff;
}

// After a minor collection, a promoted block has a header of 0 and then the address of its copy.
static inline Addr value_after_minor(Addr value)
{
   UWord header;
   return value_header(value, &header) && header == 0 ? guest_pointer_at(value) : value;
}

// The index of a closure's first field that is a value. Its second field has that, tagged as an
// integer, beneath 8 bits of arity.
static inline UWord closure_environment(const UWord* fields)
{
   return fields[1] << 8 >> 9;
}

// A custom block's first field points to its operations. Returns 0 for any other value.
static inline Addr custom_operations(Addr value)
{
   UWord header;
   Bool is_custom = value_header(value, &header) && header_tag(header) == CUSTOM_TAG;
   return is_custom ? guest_pointer_at(value) : 0;
}

static inline Addr operations_finaliser(Addr operations)
{
   return operations ? guest_pointer_at(operations + sizeof(Addr)) : 0;
}

static inline Addr custom_finaliser(Addr value)
{
   return operations_finaliser(custom_operations(value));
}

// Whether the identifier in a custom_operations starts so.
static inline Bool custom_is_named(Addr operations, const HChar* prefix)
{
   Addr identifier = guest_pointer_at(operations);
   SizeT length = VG_(strlen)(prefix);
   return guest_is_readable(identifier, length) &&
          VG_(memcmp)((void*)identifier, prefix, length) == 0;
}

// A Bigarray's fields: its operations, and then a struct caml_ba_array (caml/bigarray.h). A slice's
// data is in the middle of a C block, whose start is in the proxy that the slices share.
enum { BIGARRAY_DATA = 1, BIGARRAY_FLAGS = 3, BIGARRAY_PROXY = 4 };

static inline Bool custom_is_bigarray(Addr operations)
{
   return custom_is_named(operations, "_bigarr");
}

#endif
