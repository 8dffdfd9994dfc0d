// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/major_heap.h"

#include "engine/stacks/backtrace.h"
#include "heap/block_records.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/following.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/phases.h"
#include "runtimes/ocaml/sites.h"

void ocaml_major_heap_add(Addr header_address, UWord words, const Site* site, Bool is_direct,
                          Bool is_counted)
{
   block_records_add((BlockRecord){header_address, (UInt)words, site->id, is_direct, is_counted});
}

// Marshal.from_string and its kin allocate one large block, and cut it up into the blocks that they
// read. So where a header is smaller than its record, the rest becomes a record of its own.
// Returns False if the record is no block.
ALWAYS_INLINE Bool read_header(BlockRecord* record, GuestWindow* window, UWord* header)
{
   if (!guest_window_covers(window, record->header_address, sizeof(UWord)))
      return False;
   *header = *(const UWord*)record->header_address;
   UWord words = header_words_with_header(*header);
   if (UNLIKELY(words < record->words)) {
      block_records_add((BlockRecord){record->header_address + words * sizeof(UWord),
                                      record->words - (UInt)words, record->site, record->is_direct,
                                      record->is_counted});
      record->words = (UInt)words;
   }
   return words == record->words;
}

ALWAYS_INLINE void add_to_census(SiteCensus* sites, const BlockRecord* record, Bool is_live)
{
   SiteCensus* site = &sites[record->site];
   if (is_live)
      site->live += record->words;
   else if (record->is_counted)
      *(record->is_direct ? &site->dead_direct : &site->dead_promoted) += record->words;
}

static SiteCensus* with_every_site(XArray* sites)
{
   ARRAY_SLOT(SiteCensus, sites, site_count() - 1);
   return array_begin(sites);
}

void ocaml_major_heap_census(XArray* sites, Bool (*is_live)(Addr header_address))
{
   SiteCensus* census = with_every_site(sites);
   GuestWindow window = {0};
   UWord header;
   for (UWord i = 0; i < block_records.count; i++)
      if (read_header(block_record(i), &window, &header))
         add_to_census(census, block_record(i), is_live(block_record(i)->header_address));
}

// Marking is over and nothing that it left unmarked has been swept.
static void after_marking(UWord dead_colour)
{
   enum { LOOKAHEAD = 16 };
   if (!ocaml_heap_is_followed())
      return;
   Census census = {False, True, ocaml_heap_words(), NEW_ARRAY(SiteCensus)};
   SiteCensus* sites = with_every_site(census.sites);
   GuestWindow window = {0};
   UWord n_kept = 0, header, i;
   for (i = 0; i < block_records.count && read_header(block_record(i), &window, &header); i++) {
      if (i + LOOKAHEAD < block_records.count)
         __builtin_prefetch((const void*)block_record(i + LOOKAHEAD)->header_address);
      Bool is_live = (header & COLOUR_BITS) != dead_colour;
      add_to_census(sites, block_record(i), is_live);
      if (is_live)
         *block_record(n_kept++) = *block_record(i);
   }
   if (i < block_records.count)
      ocaml_heap_give_up("the major heap did not look as expected");
   else
      heap_listener->census(&census);
   block_records.count = n_kept;
   VG_(deleteXA)(census.sites);
}

static void after_ocaml4_marking(void)
{
   enum { WHITE = 0 };
   after_marking(WHITE);
}

// OCaml 5 rotates the meanings of its colours between cycles.
static Addr colours; // marked, unmarked, garbage

static void before_ocaml5_rotation(const Edge* edge, const Registers* registers, const void* data)
{
   after_marking(guest_pointer_at(colours + sizeof(UWord)));
}

static void after_allocation(const Edge* edge, const Registers* registers, const void* data)
{
   UWord header;
   Addr result = registers && ocaml_heap_is_followed() ? guest_result(registers) : 0;
   Addr header_address = ocaml_abi.is_5 ? result : result - sizeof(UWord);
   if (!result || !guest_read_word(header_address, &header))
      return;
   UWord words = header_words_with_header(header);
   Spot* spot = edge->user_spot ? edge->user_spot : stack_user_spot();
   ocaml_major_heap_add(header_address, words, ocaml_site_of(spot), True, counters.counting != 0);
   heap_listener->major_allocation(spot_site(spot), words);
   words_until_sample -= (Long)words;
   if (words_until_sample < 0) {
      ULong weight = site_take_sample();
      if (spot->function != function_root())
         heap_listener->sample((Culprit){spot, site_context_now()}, weight, True);
   }
}

static void around_compaction(const Edge* edge, const Registers* registers, const void* data)
{
   block_records_drop_index();
}

// Compaction moves each block with one call of memmove or memcpy: (to, from, size).
static void on_copy(const Edge* edge, const Registers* registers, const void* data)
{
   BlockRecord* record = block_records_find(guest_argument(registers, 1));
   if (record && record->words * sizeof(UWord) == guest_argument(registers, 2))
      record->header_address = guest_argument(registers, 0);
}

static Bool allocates_directly(const Edge* edge)
{
   static const HChar* const ocaml4[] = {"caml_alloc_shr", "caml_alloc_shr_with_profinfo",
                                         "caml_alloc_shr_no_track_noexc", NULL};
   if (role_is_phase(edge->outer_role) && edge->outer_role != ROLE_FINALISE)
      return False;
   if (ocaml_abi.is_5)
      return ocaml_runtime_function_is(edge->callee, "caml_shared_try_alloc");
   return ocaml_runtime_function_among(edge->callee, ocaml4) &&
          !ocaml_runtime_function_among(edge->spot->function, ocaml4);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook allocation = {"major allocation", HOOK_HEAP, NULL, after_allocation};
   static const Hook copy = {"block moves", HOOK_HEAP, on_copy, NULL};
   static const Hook rotation = {"marking ends", HOOK_HEAP, before_ocaml5_rotation, NULL};
   static const Hook compaction = {"compaction", HOOK_HEAP, around_compaction, around_compaction};
   if (!edge->is_entry)
      return;
   if (allocates_directly(edge))
      edge_add_hook(edge, &allocation, NULL);
   else if (ocaml_abi.is_5 &&
            ocaml_runtime_function_is(edge->callee, ocaml_abi.version->colours_rotate))
      edge_add_hook(edge, &rotation, NULL);
   // OCaml 4 may compact twice in one call, and calls the second function before each.
   else if (ocaml_runtime_function_is(edge->callee, "caml_compact_heap") ||
            ocaml_runtime_function_is(edge->callee, "caml_final_invert_finalisable_values"))
      edge_add_hook(edge, &compaction, NULL);
   else if (edge->role == ROLE_COMPACT && ocaml_is_in_runtime(edge->spot->function) &&
            !ocaml_is_in_runtime(edge->callee) && edge->callee->glue == GLUE_NONE)
      edge_add_hook(edge, &copy, NULL);
}

void ocaml_major_heap_forget(void)
{
   block_records.count = 0;
}

void ocaml_major_heap_init(void)
{
   colours = ocaml_variable("caml_global_heap_state");
   ocaml4_observe_marking_end(after_ocaml4_marking);
   edges_observe(STAGE_READ, on_edge);
}
