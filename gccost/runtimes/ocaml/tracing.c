// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/tracing.h"

#include "engine/fiber.h"
#include "engine/thread.h"
#include "runtimes/ocaml/descriptors.h"
#include "runtimes/ocaml/domain.h"
#include "runtimes/ocaml/fibers.h"
#include "runtimes/ocaml/layout.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/value.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_threadstate.h"

// One bit for every 16 bytes, since no two headers are closer.
enum { REGION_BITS = 20, GRAIN_BITS = 4 };
typedef struct {
   VgHashNode node;
   UChar bits[1 << (REGION_BITS - GRAIN_BITS - 3)];
} Region;

// Registers that caml_call_gc has saved for a frame that is still open.
typedef struct {
   Addr registers;
   const Segment* segment;
   Word frame_index; // of caml_garbage_collection
} SavedRegisters;

static VgHashTable* regions;
static Region* recent_region;
static XArray* unscanned;  // Addr: headers
static XArray* heap_parts; // Range, sorted. OCaml 4 only, where other pointers are legal.
static XArray** saved;     // SavedRegisters, by thread
static Range recent_part;
static GuestWindow window;
static Bool is_safe;

static UChar* mark_byte(Addr header_address, UChar* bit)
{
   UWord key = header_address >> REGION_BITS;
   if (!recent_region || recent_region->node.key != key)
      recent_region = VG_(HT_lookup)(regions, key);
   if (!recent_region) {
      recent_region = NEW(Region);
      recent_region->node.key = key;
      VG_(HT_add_node)(regions, recent_region);
   }
   UWord index = header_address % (1UL << REGION_BITS) >> GRAIN_BITS;
   *bit = (UChar)(1 << index % 8);
   return &recent_region->bits[index / 8];
}

Bool ocaml_is_reachable(Addr header_address)
{
   UChar bit;
   return (*mark_byte(header_address, &bit) & bit) != 0;
}

static Int compare_parts(const void* a, const void* b)
{
   const Range *x = a, *y = b;
   return x->end <= y->start ? -1 : y->end <= x->start;
}

static Bool is_in_heap(Addr value)
{
   Word found;
   if (ocaml_layout.is_5)
      return True;
   if (range_contains(recent_part, value))
      return True;
   if (!VG_(lookupXA)(heap_parts, &(Range){value, value + 1}, &found, NULL))
      return False;
   recent_part = *(Range*)VG_(indexXA)(heap_parts, found);
   return True;
}

static void mark(UWord value)
{
   Addr address = value - sizeof(UWord);
   if (value % sizeof(UWord) != 0 || !is_in_heap(value) ||
       !guest_window_covers(&window, address, sizeof(UWord)))
      return;
   UWord header = *(const UWord*)address;
   if (header_tag(header) == INFIX_TAG)
      address -= header_words(header) * sizeof(UWord);
   UChar bit, *byte = mark_byte(address, &bit);
   if (!(*byte & bit)) {
      *byte |= bit;
      VG_(addToXA)(unscanned, &address);
   }
}

static void mark_words(Range range)
{
   if (range.start % sizeof(UWord) == 0 && range.start < range.end &&
       guest_window_covers(&window, range.start, range.end - range.start))
      for (const UWord* word = (const UWord*)range.start; word < (const UWord*)range.end; word++)
         mark(*word);
}

// CAMLparam and CAMLlocal leave {next, tables, items, table...} in the frame, pointing into it.
static void mark_local_roots(Range frame)
{
   enum { MAX_TABLES = 5 };
   if (frame.start >= frame.end || !guest_is_readable(frame.start, frame.end - frame.start))
      return;
   for (const UWord* word = (const UWord*)frame.start; word + 4 <= (const UWord*)frame.end;
        word++) {
      UWord n_tables = word[1], size = word[2] * sizeof(UWord);
      for (UWord i = 0; i < n_tables && n_tables <= MAX_TABLES; i++) {
         Addr table = (Addr)&word[3 + i] < frame.end ? word[3 + i] : 0;
         if (range_contains(frame, table) && size <= frame.end - table)
            mark_words((Range){table, table + size});
      }
   }
}

static Addr registers_saved_at(ThreadId tid, const Segment* segment, Word call_index)
{
   if (saved[tid])
      FOR_EACH (const SavedRegisters, entry, saved[tid])
         if (entry->segment == segment && entry->frame_index > call_index)
            return entry->registers;
   return 0;
}

// A frame's return address describes the roots in its caller's part of the stack.
static void mark_frames(ThreadId tid, const Segment* segment, Bool is_top)
{
   for (Word i = 1; i <= segment->depth; i++) {
      const Frame* frame = &segment->frames[i];
      const Frame* caller = frame - 1;
      Descriptor descriptor;
      if ((frame->flags & FRAME_TAIL) || frame->sp == BOTTOM_SP)
         continue;
      if (caller->edge->role == ROLE_FOREIGN && caller->sp != BOTTOM_SP)
         mark_local_roots((Range){frame->sp, caller->sp});
      if (!ocaml_layout.is_native || ocaml_origin(caller->edge->callee) != ORIGIN_OCAML ||
          !ocaml_descriptor_at(guest_pointer_at(frame->sp), &descriptor))
         continue;
      for (UInt n = 0; n < descriptor.n_live; n++) {
         UShort place = descriptor.live[n];
         mark(guest_pointer_at(place % 2 == 0 ? frame->sp + sizeof(Addr) + place
                                              : registers_saved_at(tid, segment, i) +
                                                   place / 2 * sizeof(UWord)));
      }
   }
   if (is_top && (role_is_phase(segment->role) ||
                  ocaml_origin(segment->frames[segment->depth].edge->callee) == ORIGIN_OCAML ||
                  ocaml_origin(segment->frames[segment->depth].edge->callee) == ORIGIN_INTERPRETER))
      is_safe = False;
}

// A bytecode stack also holds code addresses, which are not in the heap and lead nowhere.
static void mark_fiber_chain(UWord fiber)
{
   enum { HANDLERS = 3, MAX_NESTING = 1 << 24 };
   for (UInt n = 0; fiber && n < MAX_NESTING; n++, fiber = ocaml_fiber_parent(fiber)) {
      Range contents = ocaml_fiber_contents(fiber);
      if (ocaml_layout.is_native) {
         contents.start = contents.end - HANDLERS * sizeof(UWord);
         if (fiber_detached(fiber))
            mark_frames(VG_INVALID_THREADID, fiber_detached(fiber), False);
      }
      mark_words(contents);
   }
}

static void scan(Addr header_address)
{
   if (!guest_window_covers(&window, header_address, sizeof(UWord)))
      return;
   UWord header = *(const UWord*)header_address;
   Addr value = header_address + sizeof(UWord);
   Range fields = {value, value + header_words(header) * sizeof(UWord)};
   if (header_tag(header) == CLOSURE_TAG) // its second field says where its environment starts
      fields.start += (guest_pointer_at(value + sizeof(UWord)) << 8 >> 9) * sizeof(UWord);
   if (ocaml_layout.is_5 && header_tag(header) == CONTINUATION_TAG)
      mark_fiber_chain(guest_pointer_at(value) - 1);
   else if (header_tag(header) < NO_SCAN_TAG)
      mark_words(fields);
}

// Each unit lists its static blocks, whose fields are roots.
static void mark_units(const Object* object)
{
   XArray* tables = ocaml_unit_tables(object, "caml_globals", "gc_roots");
   FOR_EACH (const Addr, table, tables)
      for (Addr at = *table; guest_pointer_at(at); at += sizeof(Addr))
         scan(guest_pointer_at(at) - sizeof(UWord));
   VG_(deleteXA)(tables);
}

// A skip list starts with its first cell. A cell is {root's address, unused, next cell}.
static void mark_registered_roots(const HChar* list)
{
   Addr cell = guest_pointer_at(ocaml_variable(list));
   for (Addr previous = 0; guest_pointer_at(cell) > previous; cell = guest_pointer_at(cell + 16)) {
      previous = guest_pointer_at(cell);
      mark(guest_pointer_at(previous));
   }
}

static void find_ocaml4_heap(void)
{
   enum { MAX_CHUNKS = 1 << 20 };
   Addr chunk = guest_pointer_at(ocaml_variable("caml_heap_start"));
   for (UInt n = 0; chunk && n < MAX_CHUNKS; n++) {
      VG_(addToXA)
      (heap_parts, &(Range){chunk, chunk + guest_pointer_at(chunk - ocaml_layout.chunk_size)});
      chunk = guest_pointer_at(chunk - ocaml_layout.chunk_next);
   }
   FOR_EACH (Domain*, domain, ocaml_domains())
      if ((*domain)->state)
         VG_(addToXA)(heap_parts, &(*domain)->minor_heap);
   VG_(setCmpFnXA)(heap_parts, compare_parts);
   VG_(sortXA)(heap_parts);
}

static void mark_roots(void)
{
   threads_visit_segments(mark_frames);
   objects_visit_loaded(mark_units);
   mark_registered_roots("caml_global_roots");
   mark_registered_roots("caml_global_roots_young");
   mark_registered_roots("caml_global_roots_old");
   mark(guest_pointer_at(ocaml_variable("caml_global_data")));
   FOR_EACH (Domain*, domain, ocaml_domains()) {
      if (ocaml_layout.is_5)
         mark_fiber_chain(ocaml5_running_fiber((*domain)->state));
      else if (!ocaml_layout.is_native)
         mark_words(ocaml4_bytecode_stack((*domain)->state));
   }
}

Bool ocaml_trace(void)
{
   regions = VG_(HT_construct)("gccost.marks");
   window = recent_part = (Range){0};
   is_safe = True;
   if (!ocaml_layout.is_5)
      find_ocaml4_heap();
   mark_roots();
   while (is_safe && VG_(sizeXA)(unscanned) > 0) {
      Addr header_address = *(Addr*)array_last(unscanned);
      VG_(dropTailXA)(unscanned, 1);
      scan(header_address);
   }
   if (!is_safe)
      ocaml_trace_release();
   return is_safe;
}

void ocaml_trace_release(void)
{
   VG_(HT_destruct)(regions, VG_(free));
   recent_region = NULL;
   array_clear(unscanned);
   array_clear(heap_parts);
}

static void on_collection_entry(const Edge* edge, const Registers* registers)
{
   XArray** list = &saved[thread_running()];
   if (!*list)
      *list = NEW_ARRAY(SavedRegisters);
   Addr place =
      ocaml_layout.is_5 ? registers->guest_R15 : ocaml4_saved_registers(running_domain->state);
   VG_(addToXA)(*list, &(SavedRegisters){place, stack.segment, stack.top - stack.segment->frames});
}

static void on_collection_return(const Edge* edge, const Registers* registers)
{
   VG_(dropTailXA)(saved[thread_running()], 1);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {on_collection_entry, on_collection_return};
   if (edge->is_entry && ocaml_runtime_function_is(edge->callee, "caml_garbage_collection"))
      edge_add_hook(edge, &hook);
}

void ocaml_tracing_init(void)
{
   unscanned = NEW_ARRAY(Addr);
   heap_parts = NEW_ARRAY(Range);
   saved = VG_(calloc)("gccost.saved", VG_N_THREADS, sizeof(XArray*));
   edges_observe(on_edge);
}
