// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/marks.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_vki.h"

// One bit for every word. No two headers are that close, but a false one may be next to a true one.
enum { REGION_BITS = 20, GRAIN_BITS = 3 };

typedef struct {
   VgHashNode node;
   UChar bits[1 << (REGION_BITS - GRAIN_BITS - 3)];
} Region;

static VgHashTable* regions;
static Region* recent;

static UChar* byte_of(Addr header_address, UChar* bit)
{
   UWord key = header_address >> REGION_BITS;
   if (!recent || recent->node.key != key)
      recent = VG_(HT_lookup)(regions, key);
   if (!recent) {
      recent = NEW(Region);
      recent->node.key = key;
      VG_(HT_add_node)(regions, recent);
   }
   UWord index = header_address % (1UL << REGION_BITS) >> GRAIN_BITS;
   *bit = (UChar)(1 << index % 8);
   return &recent->bits[index / 8];
}

Bool ocaml_set_mark(Addr header_address)
{
   UChar bit, *byte = byte_of(header_address, &bit);
   Bool is_new = !(*byte & bit);
   *byte |= bit;
   return is_new;
}

// Each page takes the bit of an address that no program can have.
Bool ocaml_set_page_mark(Addr page)
{
   return ocaml_set_mark(1UL << 63 | page / VKI_PAGE_SIZE << GRAIN_BITS);
}

Bool ocaml_is_reachable(Addr header_address)
{
   UChar bit;
   return (*byte_of(header_address, &bit) & bit) != 0;
}

void ocaml_marks_begin(void)
{
   regions = VG_(HT_construct)("gccost.marks");
}

void ocaml_marks_end(void)
{
   VG_(HT_destruct)(regions, VG_(free));
   recent = NULL;
}
