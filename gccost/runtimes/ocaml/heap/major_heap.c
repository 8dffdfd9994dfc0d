// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/major_heap.h"

#include "base/core.h"
#include "engine/stacks/stack.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap_events.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/phases.h"
#include "runtimes/ocaml/sites.h"

typedef struct {
   Addr header_address;
   UInt words;
   UInt site : 30, is_direct : 1, is_counted : 1;
} Record;

// Records lie in pages, so that growing never holds two copies.
enum { PAGE_BITS = 16, PAGE_RECORDS = 1 << PAGE_BITS };
static Record** pages;
static UWord n_records, n_pages;

ALWAYS_INLINE Record* record_at(UWord index)
{
   return &pages[index >> PAGE_BITS][index % PAGE_RECORDS];
}

static void append(Record record)
{
   if (UNLIKELY(n_records == n_pages * PAGE_RECORDS)) {
      pages = VG_(realloc)("gccost.pages", pages, (n_pages + 1) * sizeof(Record*));
      pages[n_pages++] = core_map_zeroed(PAGE_RECORDS * sizeof(Record));
   }
   *record_at(n_records++) = record;
}

void ocaml_major_heap_add(Addr header_address, UWord words, const Site* site, Bool is_direct,
                          Bool is_counted)
{
   append((Record){header_address, (UInt)words, site->id, is_direct, is_counted});
}

// The unmarshaller allocates one block and cuts it up. Returns False if the record is no block.
ALWAYS_INLINE Bool read_header(Record* record, GuestWindow* window, UWord* header)
{
   if (!guest_window_covers(window, record->header_address, sizeof(UWord)))
      return False;
   *header = *(const UWord*)record->header_address;
   UWord words = header_words_with_header(*header);
   if (UNLIKELY(words < record->words)) {
      append((Record){record->header_address + words * sizeof(UWord), record->words - (UInt)words,
                      record->site, record->is_direct, record->is_counted});
      record->words = (UInt)words;
   }
   return words == record->words;
}

ALWAYS_INLINE void add_to_census(SiteCensus* sites, const Record* record, Bool is_live)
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
   for (UWord i = 0; i < n_records; i++)
      if (read_header(record_at(i), &window, &header))
         add_to_census(census, record_at(i), is_live(record_at(i)->header_address));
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
   for (i = 0; i < n_records && read_header(record_at(i), &window, &header); i++) {
      if (i + LOOKAHEAD < n_records)
         __builtin_prefetch((const void*)record_at(i + LOOKAHEAD)->header_address);
      Bool is_live = (header & COLOUR_BITS) != dead_colour;
      add_to_census(sites, record_at(i), is_live);
      if (is_live)
         *record_at(n_kept++) = *record_at(i);
   }
   if (i < n_records)
      ocaml_heap_give_up("the major heap did not look as expected");
   else
      heap_listener->census(&census);
   n_records = n_kept;
   VG_(deleteXA)(census.sites);
}

static void after_ocaml4_marking(void)
{
   enum { WHITE = 0 };
   after_marking(WHITE);
}

// OCaml 5 rotates the meanings of its colours between cycles.
static Addr colours; // marked, unmarked, garbage

static void before_ocaml5_rotation(const Edge* edge, const Registers* registers)
{
   after_marking(guest_pointer_at(colours + sizeof(UWord)));
}

static void after_allocation(const Edge* edge, const Registers* registers)
{
   UWord header;
   Addr result = registers && ocaml_heap_is_followed() ? guest_result(registers) : 0;
   Addr header_address = ocaml_layout.is_5 ? result : result - sizeof(UWord);
   if (!result || !guest_read_word(header_address, &header))
      return;
   UWord words = header_words_with_header(header);
   Spot* spot = edge->user_spot ? edge->user_spot : stack_user_spot();
   ocaml_major_heap_add(header_address, words, ocaml_site_of(spot), True, counters.counting != 0);
   heap_listener->major_allocation(spot->site, words);
   words_until_sample -= (Long)words;
   if (words_until_sample < 0) {
      ULong weight = site_take_sample();
      if (spot->function != function_root())
         heap_listener->sample((Culprit){spot, site_context_now()}, weight, True);
   }
}

// Compaction moves each block with one call of memmove or memcpy. While it runs, an open-addressed
// table finds records by address.
static UWord* moves; // a record's index plus 1
static UInt moves_bits;

static UWord* slot_for(Addr header_address)
{
   UWord mask = (1UL << moves_bits) - 1;
   UWord i = header_address * 0x9e3779b97f4a7c15UL >> (64 - moves_bits);
   while (moves[i] && record_at(moves[i] - 1)->header_address != header_address)
      i = (i + 1) & mask;
   return &moves[i];
}

static void drop_moves(const Edge* edge, const Registers* registers)
{
   if (moves)
      core_unmap(moves, sizeof(UWord) << moves_bits);
   moves = NULL;
}

static void on_copy(const Edge* edge, const Registers* registers)
{
   if (!moves) {
      for (moves_bits = 10; 1UL << moves_bits < n_records + n_records / 2;)
         moves_bits++;
      moves = core_map_zeroed(sizeof(UWord) << moves_bits);
      for (UWord i = 0; i < n_records; i++)
         *slot_for(record_at(i)->header_address) = i + 1;
   }
   UWord found = *slot_for(guest_argument(registers, 1));
   if (found && record_at(found - 1)->words * sizeof(UWord) == guest_argument(registers, 2))
      record_at(found - 1)->header_address = guest_argument(registers, 0);
}

static Bool allocates_directly(const Edge* edge)
{
   static const HChar* const ocaml4[] = {"caml_alloc_shr", "caml_alloc_shr_with_profinfo",
                                         "caml_alloc_shr_no_track_noexc", NULL};
   if (role_is_phase(edge->outer_role) && edge->outer_role != ROLE_FINALISE)
      return False;
   if (ocaml_layout.is_5)
      return ocaml_runtime_function_is(edge->callee, "caml_shared_try_alloc");
   return ocaml_runtime_function_among(edge->callee, ocaml4) &&
          !ocaml_runtime_function_among(edge->spot->function, ocaml4);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook allocation = {NULL, after_allocation}, copy = {on_copy, NULL},
                     rotation = {before_ocaml5_rotation, NULL},
                     compaction = {drop_moves, drop_moves};
   if (!edge->is_entry)
      return;
   if (allocates_directly(edge))
      edge_add_hook(edge, &allocation);
   else if (ocaml_runtime_function_is(edge->callee, "caml_cycle_heap_from_stw_single"))
      edge_add_hook(edge, &rotation);
   // OCaml 4 may compact twice in one call, and calls the second function before each.
   else if (ocaml_runtime_function_is(edge->callee, "caml_compact_heap") ||
            ocaml_runtime_function_is(edge->callee, "caml_final_invert_finalisable_values"))
      edge_add_hook(edge, &compaction);
   else if (edge->role == ROLE_COMPACT && ocaml_is_in_runtime(edge->spot->function) &&
            !ocaml_is_in_runtime(edge->callee) && edge->callee->glue == GLUE_NONE)
      edge_add_hook(edge, &copy);
}

void ocaml_major_heap_forget(void)
{
   n_records = 0;
}

void ocaml_major_heap_init(void)
{
   colours = ocaml_variable("caml_global_heap_state");
   ocaml4_observe_marking_end(after_ocaml4_marking);
   edges_observe(on_edge);
}
