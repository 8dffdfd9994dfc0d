// SPDX-License-Identifier: GPL-2.0-or-later
// What every file needs of Valgrind's library, and small conveniences over it.
#ifndef GCCOST_SUPPORT_H
#define GCCOST_SUPPORT_H

#include "pub_tool_basics.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_xarray.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))

// One zeroed object, and an empty array of them.
#define NEW(Type) ((Type*)VG_(calloc)("gccost." #Type, 1, sizeof(Type)))
#define NEW_ARRAY(Type) VG_(newXA)(VG_(malloc), "gccost." #Type, VG_(free), sizeof(Type))

// Every page is a multiple of this. On arm64, VKI_PAGE_SIZE is a variable.
enum { SMALLEST_PAGE = 4096 };

// Valgrind keeps itself, and all that it places for the program, below 128 GiB. Only a mapping at
// a fixed address, or a vast one (limits.c), lies higher.
enum { USUAL_ADDRESS_BITS = 37, USUAL_PAGES = (1UL << USUAL_ADDRESS_BITS) / SMALLEST_PAGE };

typedef struct {
   Addr start, end;
} Range;

ALWAYS_INLINE Bool range_contains(Range range, Addr address)
{
   return address - range.start < range.end - range.start;
}

// Points `item` at each element in turn. The array must not grow meanwhile.
#define FOR_EACH(Type, item, array)                                                                \
   for (__typeof__(Type)*item = array_begin(array), *item##_end = item + VG_(sizeXA)(array);       \
        item != item##_end; item++)

static inline void* array_begin(const XArray* array)
{
   return VG_(sizeXA)(array) > 0 ? VG_(indexXA)(array, 0) : NULL;
}

static inline void* array_last(const XArray* array)
{
   return VG_(sizeXA)(array) > 0 ? VG_(indexXA)(array, VG_(sizeXA)(array) - 1) : NULL;
}

// The element at `index`, after growing the array with zeroed elements if it is too short.
#define ARRAY_SLOT(Type, array, index) ((Type*)array_slot(array, index, &(Type){0}))

static inline void* array_slot(XArray* array, Word index, const void* zero)
{
   while (VG_(sizeXA)(array) <= index)
      VG_(addToXA)(array, zero);
   return VG_(indexXA)(array, index);
}

static inline void array_clear(XArray* array)
{
   VG_(dropTailXA)(array, VG_(sizeXA)(array));
}

static inline Int compare_words(UWord a, UWord b)
{
   return (a > b) - (a < b);
}

// For an OSet whose elements begin with a Range. Those that overlap are equal.
static inline Word compare_ranges(const void* key, const void* element)
{
   const Range *a = key, *b = element;
   return a->end <= b->start ? -1 : b->end <= a->start;
}

// For a WordFM whose keys are strings.
static inline Word compare_text_keys(UWord a, UWord b)
{
   return VG_(strcmp)((const HChar*)a, (const HChar*)b);
}

// What follows the prefix, or NULL. Most names that are compared differ early, so this is much
// faster than a call of the core.
static inline const HChar* text_after(const HChar* text, const HChar* prefix)
{
   for (; *prefix; text++, prefix++)
      if (*text != *prefix)
         return NULL;
   return text;
}

static inline Bool text_starts_with(const HChar* text, const HChar* prefix)
{
   return text_after(text, prefix) != NULL;
}

static inline Bool text_equals(const HChar* a, const HChar* b)
{
   const HChar* rest = text_after(a, b);
   return rest && !*rest;
}

// Whether `text` is in a list that ends with NULL.
static inline Bool text_is_among(const HChar* text, const HChar* const* list)
{
   while (*list && !text_equals(text, *list))
      list++;
   return *list != NULL;
}

static inline const HChar* text_plural(ULong count)
{
   return count == 1 ? "" : "s";
}

// Formats into a new string, which the caller frees.
HChar* text_format(const HChar* format, ...) PRINTF_CHECK(1, 2);

// Replaces control characters in place, so that text stays on its line and inert in a terminal.
HChar* text_make_printable(HChar* text);

#endif
