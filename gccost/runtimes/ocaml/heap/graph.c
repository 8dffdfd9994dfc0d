// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/graph.h"

#include "engine/stacks/backtrace.h"
#include "heap/roots.h"
#include "heap/walker.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/fiber_stacks.h"
#include "runtimes/ocaml/heap/finalisers.h"
#include "runtimes/ocaml/heap/globals.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/heap/lookalikes.h"
#include "runtimes/ocaml/heap/private_roots.h"
#include "runtimes/ocaml/heap/promotion.h"
#include "runtimes/ocaml/heap/stack_roots.h"
#include "runtimes/ocaml/heap/top_level.h"

WalkSettings ocaml_walk;

// What these cost the tool, in small blocks scanned.
enum { FRAME_EFFORT = 24, REGISTERED_ROOT_EFFORT = 8 };

static GuestWindow windows[256]; // by megabyte, since a walk hops between mappings
static Addr root_lists[3], global_data;
static XArray* waiting_ephemerons; // Addr: headers. Some of the keys of each have not been reached
static UInt ephemeron_rounds;
static const HChar* why_no_roots;

ALWAYS_INLINE Bool reach(UWord value)
{
   if (!value_is_in_heap(value))
      return False;
   walker_reach(value - sizeof(UWord));
   return True;
}

void ocaml_reach_if_block(UWord word)
{
   reach(word);
}

void ocaml_reach_value(UWord value)
{
   if (!reach(value) && ocaml_walk.visitor)
      ocaml_walk.visitor->field(value);
}

static void visit_c_words(Range range)
{
   if (ocaml_walk.visitor)
      ocaml_walk.visitor->words(range);
}

static void visit_maybe_values(Range range)
{
   for (const UWord* word = (const UWord*)range.start; word + 1 <= (const UWord*)range.end; word++)
      if (!ocaml_is_lookalike(*word))
         reach(*word);
   visit_c_words(range);
}

static void label_frame(Spot* spot)
{
   walker_label_roots((RootLabel){ROOT_STACK, spot});
   walker.effort += FRAME_EFFORT;
}

static void note_fiber(UWord fiber)
{
   if (!walker_has_reached(fiber))
      marks_set(&walker.marks, fiber); // for fiber_stacks.c; it is no block, and is not scanned
}

// A continuation owns the stacks that it has captured.
static void own_fiber(UWord fiber)
{
   ULong bytes = c_heap ? ocaml_bytes_of_fiber(fiber) : 0;
   if (bytes > 0)
      walker_reach_owned((OwnedMemory){.object = fiber, .bytes = bytes});
   else
      note_fiber(fiber);
}

static const StackVisitor stack_visitor = {ocaml_reach_value, visit_maybe_values, visit_c_words,
                                           label_frame, note_fiber};
static const StackVisitor captured_visitor = {ocaml_reach_value, visit_maybe_values, visit_c_words,
                                              label_frame, own_fiber};

ALWAYS_INLINE void visit_fields(const UWord* field, const UWord* end)
{
   for (; field < end; field++)
      if (!reach(*field) && UNLIKELY(ocaml_walk.visitor != NULL))
         ocaml_walk.visitor->field(*field);
}

static NOINLINE void visit_many_fields(Range fields)
{
   for (Addr at = fields.start, end; at < fields.end; at = end) {
      end = VG_MIN(fields.end, VG_PGROUNDUP(at + 1));
      if (end - at < VKI_PAGE_SIZE || walker_takes_page(at)) {
         visit_fields((const UWord*)at, (const UWord*)end);
         walker.effort += (end - at) / sizeof(UWord) / 8;
      }
   }
}

// An ephemeron, or a weak array, is an abstract block: a link to the next, its data, and its keys.
enum { EPHEMERON_DATA = 1, EPHEMERON_KEYS = 2, MOST_EPHEMERON_ROUNDS = 64 };

static Bool is_ephemeron_with_data(const UWord* fields, UWord size)
{
   UWord next;
   return size >= EPHEMERON_KEYS && value_is_in_heap(fields[EPHEMERON_DATA]) &&
          (!value_is_in_heap(fields[0]) ||
           (value_header(fields[0], &next) && header_tag(next) == ABSTRACT_TAG));
}

static Bool are_keys_live(Addr ephemeron)
{
   const UWord* fields = (const UWord*)ephemeron + 1;
   for (UWord i = EPHEMERON_KEYS; i < header_words(fields[-1]); i++)
      if (value_is_in_heap(fields[i]) && !walker_has_reached(fields[i] - sizeof(UWord)))
         return False;
   return True;
}

// Each round may wake only one more link of a chain of ephemerons. After many, the rest count as
// live.
static void reach_ephemerons(void)
{
   Addr* kept = array_begin(waiting_ephemerons);
   Bool any = False;
   FOR_EACH (const Addr, ephemeron, waiting_ephemerons) {
      if (ephemeron_rounds >= MOST_EPHEMERON_ROUNDS || are_keys_live(*ephemeron))
         any |= reach(((const UWord*)*ephemeron)[1 + EPHEMERON_DATA]);
      else
         *kept++ = *ephemeron;
   }
   ephemeron_rounds += any;
   walker.effort += VG_(sizeXA)(waiting_ephemerons);
   Word n_kept = kept - (Addr*)array_begin(waiting_ephemerons);
   VG_(dropTailXA)(waiting_ephemerons, VG_(sizeXA)(waiting_ephemerons) - n_kept);
}

// A struct channel is {fd, offset, end...}. It ends with its buffer, or in later versions points to
// one that closing frees. The three standard channels are in every program, and are left out.
static void reach_channel(Addr channel)
{
   enum { BUFFER_BYTES = 65536, END = 16 };
   Int fd = (Int)guest_pointer_at(channel);
   if (fd > 2 || (fd == -1 && guest_pointer_at(channel + END) - channel < 2 * BUFFER_BYTES))
      walker_reach_owned((OwnedMemory){.object = channel, .bytes = BUFFER_BYTES});
}

static void reach_c_memory(const UWord* fields, UWord size, UInt tag)
{
   enum { MOST_WORDS = 64, PROXY_DATA = 8 };
   if (tag == CUSTOM_TAG && size > BIGARRAY_PROXY && custom_is_bigarray(fields[0])) {
      if (!walker_reach_c(fields[BIGARRAY_DATA]) && fields[BIGARRAY_PROXY])
         walker_reach_c(guest_pointer_at(fields[BIGARRAY_PROXY] + PROXY_DATA));
      return;
   }
   if (tag == CUSTOM_TAG && size == 2 && custom_is_named(fields[0], "_chan")) {
      reach_channel(fields[1]);
      return;
   }
   for (UWord i = tag == CUSTOM_TAG; i < VG_MIN(size, MOST_WORDS); i++)
      walker_reach_c(fields[i]);
}

static void scan_special(const UWord* fields, UWord size, UInt tag)
{
   Addr header_address = (Addr)(fields - 1);
   if (tag == CLOSURE_TAG) {
      UWord first = size > 1 ? VG_MIN(closure_environment(fields), size) : 0;
      // A virtual machine such as Coq's keeps the code of its closures in the C heap.
      visit_c_words((Range){(Addr)fields, (Addr)(fields + first)});
      visit_many_fields((Range){(Addr)(fields + first), (Addr)(fields + size)});
   } else if (ocaml_abi.is_5 && tag == CONTINUATION_TAG) {
      ocaml_visit_fibers(fields[0] - 1, &captured_visitor);
   } else if (tag < NO_SCAN_TAG) {
      visit_many_fields((Range){(Addr)fields, (Addr)(fields + size)});
   } else if (tag == ABSTRACT_TAG && is_ephemeron_with_data(fields, size)) {
      if (!walker.divert)
         VG_(addToXA)(waiting_ephemerons, &header_address);
      else if (ephemeron_rounds >= MOST_EPHEMERON_ROUNDS || are_keys_live(header_address))
         reach(fields[EPHEMERON_DATA]);
      visit_c_words((Range){(Addr)fields, (Addr)(fields + size)});
   } else if (ocaml_walk.visitor) {
      if (tag == CUSTOM_TAG && custom_finaliser((Addr)fields))
         ocaml_walk.visitor->finalisable((Range){(Addr)(fields + 1), (Addr)(fields + size)});
      ocaml_walk.visitor->words((Range){(Addr)fields, (Addr)(fields + size)});
   } else if (c_heap && (tag == CUSTOM_TAG || tag == ABSTRACT_TAG)) {
      reach_c_memory(fields, size, tag);
   }
}

ALWAYS_INLINE GuestWindow* window_at(Addr address)
{
   return &windows[(address >> 20) % COUNT_OF(windows)];
}

ALWAYS_INLINE Bool is_free(UWord header)
{
   return !ocaml_abi.is_5 && (header & COLOUR_BITS) == FREE_IN_OCAML_4;
}

// Which fields are pointers cannot be predicted, so there is no branch on that.
ALWAYS_INLINE void list_fields(const UWord* field, const UWord* end)
{
   Addr* listed = walker.listed;
   do {
      Addr header = *listed = *field - sizeof(UWord);
      listed += ocaml_heap_holds_word(header);
   } while (++field != end);
   walker.listed = listed;
}

static NOINLINE void scan_any(Addr header_address)
{
   GuestWindow* window = window_at(header_address);
   if (!guest_window_covers(window, header_address, sizeof(UWord)))
      return;
   UWord header = *(const UWord*)header_address, size = header_words(header);
   const UWord* fields = (const UWord*)header_address + 1;
   UInt tag = header_tag(header);
   if (is_free(header))
      return; // as the allocator's own lists lead to
   if (tag == INFIX_TAG)
      reach((Addr)(fields - size)); // one of several closures in a block; `size` is its offset
   else if (size == 0 || !guest_window_covers(window, (Addr)fields, size * sizeof(UWord)))
      return;
   else if (tag < CONTINUATION_TAG && size <= MAX_YOUNG_WORDS)
      visit_fields(fields, fields + size);
   else
      scan_special(fields, size, tag);
}

// Most blocks are small, and all fields.
static void scan(Addr header_address)
{
   const GuestWindow* window = window_at(header_address);
   if (UNLIKELY(!range_contains(*window, header_address))) {
      scan_any(header_address);
      return;
   }
   UWord header = *(const UWord*)header_address, size = header_words(header);
   const UWord* fields = (const UWord*)header_address + 1;
   if (UNLIKELY(header_tag(header) >= CONTINUATION_TAG || size - 1 >= MOST_LISTED ||
                (Addr)(fields + size) > window->end || is_free(header) || ocaml_walk.visitor))
      scan_any(header_address);
   else
      list_fields(fields, fields + size);
}

static void visit_unit(Addr static_block, const HChar* unit)
{
   walker_label_roots((RootLabel){ROOT_GLOBAL, .unit = (Addr)unit});
   scan_any(static_block - sizeof(UWord));
}

// The runtime keeps registered roots in skip lists. A list starts with a pointer to its first cell,
// and a cell with its key, the root's address. Keys rise, so a corrupt list cannot loop.
static void visit_registered_roots(Addr list)
{
   const TraceVisitor* visitor = ocaml_walk.visitor;
   Addr cell = guest_pointer_at(list);
   for (Addr root = 0; guest_pointer_at(cell) > root;
        cell = guest_pointer_at(cell + SKIPCELL_FORWARD)) {
      root = guest_pointer_at(cell);
      const Root* known = roots_find(root);
      walker_label_roots((RootLabel){ROOT_C, known ? known->spot : NULL});
      if (!visitor || !visitor->defers_root(root))
         ocaml_reach_value(guest_pointer_at(root));
      walker.effort += REGISTERED_ROOT_EFFORT;
   }
}

static Bool fail(const HChar* why)
{
   why_no_roots = why;
   return False;
}

const HChar* ocaml_why_no_roots(void)
{
   return why_no_roots;
}

// Globals come first, since they make the best names for what several roots hold.
static Bool visit_roots(void)
{
   VG_(memset)(windows, 0, sizeof windows);
   array_clear(waiting_ephemerons);
   ephemeron_rounds = 0;
   why_no_roots = NULL;
   if (!root_lists[0])
      return fail("the runtime has no caml_global_roots");
   // While blocks move, their records lag behind the heap. The audit needs none.
   if (ocaml_walk.visitor)
      ocaml_visit_promoted(visit_maybe_values);
   else if (ocaml_is_moving_blocks())
      return fail("the program was in a collection");
   ocaml_visit_globals(visit_unit);
   walker_label_roots((RootLabel){ROOT_GLOBAL});
   reach(guest_pointer_at(global_data));
   if (!ocaml_visit_dropped_top_level(visit_maybe_values))
      return fail(
         "a collection ran after an uncaught exception had dropped the top level's values");
   for (UInt i = 0; i < COUNT_OF(root_lists); i++)
      visit_registered_roots(root_lists[i]);
   if (!ocaml_walk.visitor) {
      walker_label_roots((RootLabel){ROOT_C});
      ocaml_visit_private_roots(ocaml_reach_if_block, ocaml_walk.is_at_safe_point);
   }
   ocaml_visit_stacks(&stack_visitor, ocaml_walk.is_at_safe_point);
   walker_label_roots((RootLabel){ROOT_STACK, ocaml_walk.result ? stack_user_spot() : NULL});
   reach(ocaml_walk.result);
   if (!ocaml_walk.visitor) {
      walker_label_roots((RootLabel){ROOT_FINALISER});
      ocaml_visit_finaliser_closures(ocaml_reach_if_block);
   }
   return True;
}

const HeapGraph ocaml_graph = {visit_roots, scan, reach_ephemerons};

void ocaml_graph_init(void)
{
   root_lists[0] = ocaml_variable("caml_global_roots");
   root_lists[1] = ocaml_variable("caml_global_roots_young");
   root_lists[2] = ocaml_variable("caml_global_roots_old");
   global_data = ocaml_variable("caml_global_data");
   waiting_ephemerons = NEW_ARRAY(Addr);
   ocaml_finalisers_init();
   ocaml_private_roots_init();
   ocaml_stack_roots_init();
   ocaml_top_level_init();
}
