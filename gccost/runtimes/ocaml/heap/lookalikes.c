// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/lookalikes.h"

#include "heap/walker.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/heap_map.h"

// Blocks, free or not, fill a chunk of OCaml 4's from end to end.
static Bool starts_block_in(Range chunk, Addr header_address)
{
   Addr at = chunk.start;
   for (GuestWindow window = {0};
        at < header_address && guest_window_covers(&window, at, sizeof(UWord));)
      at += header_words_with_header(*(const UWord*)at) * sizeof(UWord);
   return at == header_address;
}

Bool ocaml_is_lookalike(UWord word)
{
   UWord header;
   if (!value_is_in_heap(word) || !value_header(word, &header))
      return False;
   if (header_tag(header) == INFIX_TAG) {
      word -= header_words(header) * sizeof(UWord);
      if (!value_is_in_heap(word) || !value_header(word, &header) ||
          (header != 0 && header_tag(header) != CLOSURE_TAG))
         return True;
   }
   Addr header_address = word - sizeof(UWord);
   if (header_words(header) <= MAX_YOUNG_WORDS || walker_has_reached(header_address))
      return False;
   if (ocaml_is_in_minor_heap(header_address))
      return True;
   // OCaml 5 gives each large block a chunk of its own.
   Range chunk = ocaml_heap_chunk_at(header_address);
   return ocaml_abi.is_5 ? word + header_words(header) * sizeof(UWord) != chunk.end
                         : !starts_block_in(chunk, header_address);
}
