// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/major_heap.h"

#include "engine/stacks/backtrace.h"
#include "heap/block_records.h"
#include "heap/inflow.h"
#include "heap/marking.h"
#include "heap/paths.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/following.h"
#include "runtimes/ocaml/heap/kinds.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/phases.h"
#include "runtimes/ocaml/sites.h"

static GuestWindow window;
static UWord dead_colour;
static UWord n_split; // the records before this are each one block
static ULong n_markings;

// Where a header is smaller than its record, the rest becomes a record of its own. Returns False if
// the record is no block.
ALWAYS_INLINE Bool read_header(BlockRecord* record, UWord* header)
{
   if (!guest_window_covers(&window, record->address, sizeof(UWord)))
      return False;
   *header = *(const UWord*)(Addr)record->address;
   UWord words = header_words_with_header(*header);
   if (UNLIKELY(words < record->words)) {
      BlockRecord rest = *record;
      rest.address += words * sizeof(UWord);
      rest.words -= (UInt)words;
      block_records_add(rest);
      record->words = (UInt)words;
   }
   return words == record->words;
}

void ocaml_major_heap_split_records(void)
{
   UWord header;
   window = (GuestWindow){0};
   for (; n_split < block_records.count; n_split++)
      if (block_record(n_split)->is_direct)
         read_header(block_record(n_split), &header);
}

static Bool has_few_pointers(const BlockRecord* record)
{
   enum { FIELDS_PER_POINTER = 128 };
   const UWord *field = (const UWord*)(Addr)record->address + 1, *end = field + record->words - 1;
   if (!guest_window_covers(&window, record->address, record->words * sizeof(UWord)))
      return False;
   for (UWord spare = record->words / FIELDS_PER_POINTER; field < end; field++)
      if (!(*field & 1) && spare-- == 0)
         return False;
   return True;
}

static Marking judge(BlockRecord* record)
{
   UWord header;
   if (!read_header(record, &header))
      return NOT_A_BLOCK;
   if ((header & COLOUR_BITS) == dead_colour)
      return BLOCK_UNMARKED;
   if (header_tag(header) >= NO_SCAN_TAG)
      return BLOCK_MARKED_OPAQUE;
   return UNLIKELY(header_words(header) > MAX_YOUNG_WORDS) && has_few_pointers(record)
             ? BLOCK_MARKED_INTEGERS
             : BLOCK_MARKED;
}

// Marking is over and nothing that it left unmarked has been swept.
static void after_marking(UWord colour)
{
   if (!ocaml_heap_is_followed())
      return;
   window = (GuestWindow){0};
   dead_colour = colour;
   n_markings++;
   if (!marking_end(judge, ocaml_heap_words()))
      ocaml_heap_give_up("the major heap did not look as expected");
   n_split = block_records.count;
}

ULong ocaml_markings_ended(void)
{
   return n_markings;
}

static void before_marking(const Edge* edge, const Registers* registers, const void* data)
{
   if (!ocaml_heap_is_followed())
      return;
   ocaml_major_heap_split_records();
   marking_begin();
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

// OCaml 4 unmarshals into what at first looks like one string, and so has no kind.
static void after_allocation(const Edge* edge, const Registers* registers, const void* unmarshals)
{
   UWord header;
   Addr result = registers && ocaml_heap_is_followed() ? guest_result(registers) : 0;
   Addr header_address = ocaml_abi.is_5 ? result : result - sizeof(UWord);
   if (!result || !guest_read_word(header_address, &header))
      return;
   UWord words = header_words_with_header(header);
   Spot* spot = ocaml_spot_of_returned(edge);
   Site* site = ocaml_site_of(spot);
   if (counters.counting && !unmarshals && guest_is_readable(header_address, 2 * sizeof(UWord)))
      ocaml_count_block(site, header_address + sizeof(UWord), header, True, ROUTE_DIRECT);
   work_add_large_block(words);
   site->last_allocated = work_now();
   block_records_add((BlockRecord){header_address, site->last_allocated, (UInt)words, site->id,
                                   True, counters.counting != 0});
   inflow_add_words(site->id, words);
   heap_listener->major_allocation(site, words);
   words_until_sample -= (Long)words;
   if (words_until_sample < 0) {
      double weight = (double)paths_take_sample();
      Path* path = path_of((Culprit){spot, site_context_now()});
      path_borrow(path, WEIGHT_MAJOR, weight);
      paths_follow_old_block(path, weight);
   }
}

// The index is by the addresses that blocks have as a compaction begins.
static void around_compaction(const Edge* edge, const Registers* registers, const void* data)
{
   block_records_drop_index();
}

// Compaction moves each block with one call of memmove or memcpy: (to, from, size).
static void on_copy(const Edge* edge, const Registers* registers, const void* data)
{
   BlockRecord* record = block_records_find(guest_argument(registers, 1));
   if (record && record->words * sizeof(UWord) == guest_argument(registers, 2))
      record->address = guest_argument(registers, 0);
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
   static const Hook marking = {"marking begins", HOOK_HEAP, before_marking, NULL};
   // From 5.0 to 5.4, a cycle's marking begins as that of the last one ends.
   static const HChar* const beginnings[] = {"caml_darken_all_roots_start", "caml_mark_roots_stw",
                                             NULL};
   if (!edge->is_entry)
      return;
   if (allocates_directly(edge))
      edge_add_hook(
         edge, &allocation,
         ocaml_runtime_function_is(edge->callee, "caml_alloc_shr_no_track_noexc") ? edge : NULL);
   else if (ocaml_runtime_function_among(edge->callee, beginnings))
      edge_add_hook(edge, &marking, NULL);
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

void ocaml_major_heap_init(void)
{
   colours = ocaml_variable("caml_global_heap_state");
   ocaml4_observe_marking_end(after_ocaml4_marking);
   edges_observe(STAGE_READ, on_edge);
}
