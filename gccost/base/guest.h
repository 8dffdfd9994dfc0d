// SPDX-License-Identifier: GPL-2.0-or-later
// Reading the profiled program's memory. It is never trusted, and only probes.h writes to it.
#ifndef GCCOST_GUEST_H
#define GCCOST_GUEST_H

#include "base/support.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_vki.h"

// Mappings do not change while translated code runs, so for that long the last byte of each page
// that was found readable is remembered.
enum { GUEST_PAGES_REMEMBERED = 64 };
extern Addr guest_readable_pages[GUEST_PAGES_REMEMBERED];
void guest_set_running(Bool runs);
Bool guest_check_readable(Addr start, SizeT size);

static inline Bool guest_is_readable(Addr start, SizeT size)
{
   Addr last = start | (SMALLEST_PAGE - 1);
   return (guest_readable_pages[start / SMALLEST_PAGE % GUEST_PAGES_REMEMBERED] == last &&
           size <= last - start + 1) ||
          guest_check_readable(start, size);
}

static inline Bool guest_read_word(Addr address, UWord* word)
{
   if (address % sizeof(UWord) != 0 || !guest_is_readable(address, sizeof(UWord)))
      return False;
   *word = *(const UWord*)address;
   return True;
}

// The word at `address`, or 0 if there is none.
static inline Addr guest_pointer_at(Addr address)
{
   UWord word = 0;
   guest_read_word(address, &word);
   return word;
}

// NULL unless all of it can be read.
const HChar* guest_text(Addr start);

// The low bytes of a word. As in a probe's note, a negative size stands for a signed integer.
static inline Long integer_of_size(UWord word, Int size)
{
   UInt unused = 64 - 8 * (UInt)(size < 0 ? -size : size);
   return size < 0 ? (Long)(word << unused) >> unused : (Long)(word << unused >> unused);
}

// The address need not be aligned.
static inline Bool guest_read_integer(Addr address, Int size, Long* value)
{
   UWord word = 0;
   SizeT length = (SizeT)(size < 0 ? -size : size);
   if (!guest_is_readable(address, length))
      return False;
   VG_(memcpy)(&word, (const void*)address, length);
   *value = integer_of_size(word, size);
   return True;
}

// Remembers the mapping that it last checked, for walks over many small blocks. The program must
// not run while one is in use. Start it as {0}.
typedef Range GuestWindow;

ALWAYS_INLINE Bool guest_window_covers(GuestWindow* window, Addr start, SizeT size)
{
   if (LIKELY(range_contains(*window, start) && size <= window->end - start))
      return True;
   const NSegment* segment =
      guest_is_readable(start, VG_MAX(size, 1)) ? VG_(am_find_nsegment)(start) : NULL;
   if (segment)
      *window = (Range){segment->start, segment->end + 1};
   return segment != NULL;
}

#endif
