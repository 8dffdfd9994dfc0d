// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/leftovers.h"

#include "ffi/objects.h"
#include "ffi/search.h"

// The link is `fd` or `bk`, or tcache's `next`, which glibc XORs with its own address shifted
// by 12.
Bool leftover_is_untouched(Addr at, UShort as_allocated)
{
   UWord word;
   return guest_read_word(at, &word) && leftover_in(at) == as_allocated && !block_at(word) &&
          (word % 16 == 0 || (word ^ at >> 12) % 16 == 0);
}

// It is one of a pair of aligned pointers, which follows what looks like a free chunk's size.
Bool leftover_is_old_link(Addr at, const Block* target)
{
   enum { SMALLEST = 0x20, LARGE = 0x400, FLAGS_BUT_ARENA = 0xb };
   const Block* container = search_block_containing(at);
   Addr pair = VG_ROUNDDN(at, 16);
   if (!container || pair == container->start ||
       *(const UWord*)at + sizeof(Addr) < target->start + target->size ||
       (guest_pointer_at(pair) | guest_pointer_at(pair + 8)) % 16 != 0)
      return False;
   if (target->owner && target->owner->n_primary == 0)
      return True; // the size may be gone, but nothing else points so to what a finaliser missed
   UWord size = guest_pointer_at(pair - 8), large_size = guest_pointer_at(pair - 24);
   return ((size & FLAGS_BUT_ARENA) == 1 && size >= SMALLEST) ||
          ((large_size & FLAGS_BUT_ARENA) == 1 && large_size >= LARGE);
}

// libc is usually stripped, so any of its variables may be. A static program has `main_arena`.
Range leftovers_among_variables(const Binary* binary)
{
   const HChar* name = binary_base_name(binary);
   const Symbol* arena = binary_find_symbol(binary, "main_arena");
   if (text_starts_with(name, "libc.") || text_starts_with(name, "ld-linux"))
      return (Range){0, ~(Addr)0};
   return arena
             ? (Range){arena->address + binary->bias, arena->address + binary->bias + arena->size}
             : (Range){0};
}
