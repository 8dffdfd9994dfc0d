// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/tracing.h"

#include "base/per_thread.h"
#include "engine/stacks/backtrace.h"
#include "engine/stacks/thread.h"
#include "runtimes/ocaml/abi/descriptors.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/heap/lookalikes.h"
#include "runtimes/ocaml/heap/private_roots.h"
#include "runtimes/ocaml/heap/promotion.h"
#include "runtimes/ocaml/heap/stack_roots.h"
#include "runtimes/ocaml/heap/top_level.h"
#include "runtimes/ocaml/origin.h"

static const TraceVisitor* visitor;
static XArray* unscanned; // Addr: headers
static GuestWindow window;
static Bool has_shut_down;
static const HChar* why_failed;

// The tables behind Gc.finalise are static variables of finalise.c, with no symbols. So they are
// noted as a caml_final_* function gets them from caml_stat_alloc, and are scanned whole, with any
// entries that are no longer in use.
static XArray* finaliser_tables; // Range
static SizeT* requested;         // by thread

static Bool mark(UWord value)
{
   Addr address = value - sizeof(UWord);
   if (value % sizeof(UWord) != 0 || !ocaml_heap_holds(address, sizeof(UWord)) ||
       !guest_window_covers(&window, address, sizeof(UWord)))
      return False;
   UWord header = *(const UWord*)address;
   if (!ocaml_abi.is_5 && (header & COLOUR_BITS) == FREE_IN_OCAML_4)
      return True; // as the allocator's own lists lead to
   if (header_tag(header) == INFIX_TAG)
      address -= header_words(header) * sizeof(UWord);
   if (ocaml_set_mark(address))
      VG_(addToXA)(unscanned, &address);
   return True;
}

static void visit_value(UWord value)
{
   if (!mark(value) && visitor)
      visitor->field(value);
}

static void visit_c_words(Range range)
{
   if (visitor)
      visitor->words(range);
}

static void visit_maybe_values(Range range)
{
   for (const UWord* word = (const UWord*)range.start; word + 1 <= (const UWord*)range.end; word++)
      if (!ocaml_is_lookalike(*word))
         mark(*word);
   visit_c_words(range);
}

static const StackVisitor stack_visitor = {visit_value, visit_maybe_values, visit_c_words};

// A dangling pointer, as in a block that is still being filled, leads to a false header. There may
// be many, each claiming megabytes, so a page that has been visited whole is not visited again.
static void visit_fields(Range fields)
{
   for (Addr at = fields.start, end; at < fields.end; at = end) {
      end = VG_MIN(fields.end, VG_PGROUNDUP(at + 1));
      if (end - at < VKI_PAGE_SIZE || ocaml_set_page_mark(at))
         for (const UWord* field = (const UWord*)at; field < (const UWord*)end; field++)
            visit_value(*field);
   }
}

static void scan(Addr header_address)
{
   if (!guest_window_covers(&window, header_address, sizeof(UWord)))
      return;
   UWord header = *(const UWord*)header_address;
   const UWord* fields = (const UWord*)header_address + 1;
   UWord size = header_words(header), first = 0;
   if (size == 0 || !guest_window_covers(&window, (Addr)fields, size * sizeof(UWord)))
      return;
   UInt tag = header_tag(header);
   if (tag == CLOSURE_TAG && size > 1) {
      first = VG_MIN(fields[1] << 8 >> 9, size); // where its environment starts
      // A virtual machine such as Coq's keeps the code of its closures in the C heap.
      visit_c_words((Range){(Addr)fields, (Addr)(fields + first)});
   }
   if (tag == ABSTRACT_TAG && size > 1)
      mark(fields[1]); // an ephemeron's data, which is live for as long as its keys are
   if (tag == CUSTOM_TAG && visitor && custom_finaliser((Addr)fields))
      visitor->finalisable((Range){(Addr)(fields + 1), (Addr)(fields + size)});
   if (ocaml_abi.is_5 && tag == CONTINUATION_TAG)
      ocaml_visit_fibers(fields[0] - 1, &stack_visitor);
   else if (tag >= NO_SCAN_TAG)
      visit_c_words((Range){(Addr)fields, (Addr)(fields + size)});
   else
      visit_fields((Range){(Addr)(fields + first), (Addr)(fields + size)});
}

static void drain(void)
{
   while (VG_(sizeXA)(unscanned) > 0) {
      Addr header_address = *(Addr*)array_last(unscanned);
      VG_(dropTailXA)(unscanned, 1);
      scan(header_address);
   }
}

// Each unit lists its static blocks, whose fields are roots.
static void visit_units(const Binary* binary)
{
   XArray* tables = ocaml_unit_tables(binary, "caml_globals", "gc_roots");
   FOR_EACH (const Addr, table, tables)
      for (Addr at = *table; guest_pointer_at(at); at += sizeof(Addr))
         scan(guest_pointer_at(at) - sizeof(UWord));
   VG_(deleteXA)(tables);
}

// The runtime keeps registered roots in skip lists. A list starts with a pointer to its first cell,
// and a cell with its key, the root's address. Keys rise, so a corrupt list cannot loop.
static void visit_registered_roots(const HChar* list)
{
   Addr cell = guest_pointer_at(ocaml_variable(list));
   for (Addr root = 0; guest_pointer_at(cell) > root;
        cell = guest_pointer_at(cell + SKIPCELL_FORWARD)) {
      root = guest_pointer_at(cell);
      if (!visitor || !visitor->defers_root(root))
         visit_value(guest_pointer_at(root));
   }
}

Bool ocaml_trace(const TraceVisitor* new_visitor)
{
   why_failed = has_shut_down ? "the runtime had been shut down or unloaded"
                : !ocaml_variable("caml_global_roots") ? "the runtime has no caml_global_roots"
                                                       : NULL;
   if (why_failed)
      return False;
   visitor = new_visitor;
   window = (GuestWindow){0};
   ocaml_marks_begin();
   ocaml_visit_promoted(visit_maybe_values);
   // In a collection, the records of blocks lag behind the heap. The audit needs none.
   if (!ocaml_visit_stacks(&stack_visitor) && !visitor)
      why_failed = "the program was in a collection";
   if (!ocaml_visit_dropped_top_level(visit_maybe_values))
      why_failed =
         "a collection ran after an uncaught exception had dropped the top level's values";
   if (why_failed) {
      ocaml_trace_release();
      return False;
   }
   binaries_visit_loaded(visit_units);
   visit_registered_roots("caml_global_roots");
   visit_registered_roots("caml_global_roots_young");
   visit_registered_roots("caml_global_roots_old");
   mark(guest_pointer_at(ocaml_variable("caml_global_data")));
   drain();
   return True;
}

const HChar* ocaml_why_trace_failed(void)
{
   return why_failed;
}

void ocaml_trace_from_root(Addr cell)
{
   visit_value(guest_pointer_at(cell));
   drain();
}

void ocaml_trace_from_data(Range words)
{
   if (!ocaml_has_private_roots())
      return;
   for (Addr at = words.start; at + sizeof(UWord) <= words.end; at += sizeof(UWord))
      mark(*(const UWord*)at);
   drain();
}

void ocaml_trace_finalisable(void)
{
   FOR_EACH (const Range, table, finaliser_tables)
      for (Addr at = table->start; at < table->end; at += sizeof(UWord))
         mark(guest_pointer_at(at));
   drain();
}

void ocaml_trace_release(void)
{
   ocaml_marks_end();
   array_clear(unscanned);
}

static void forget_table(Addr start)
{
   for (Word i = VG_(sizeXA)(finaliser_tables) - 1; i >= 0; i--)
      if (((const Range*)VG_(indexXA)(finaliser_tables, i))->start == start)
         VG_(removeIndexXA)(finaliser_tables, i);
}

static void before_table_call(const Edge* edge, const Registers* registers, const void* data)
{
   Bool is_new = text_starts_with(edge->callee->name, "caml_stat_alloc");
   if (!is_new)
      forget_table(guest_argument(registers, 0));
   Bool is_free = text_equals(edge->callee->name, "caml_stat_free");
   requested[thread_running()] = is_free ? 0 : guest_argument(registers, is_new ? 0 : 1);
}

static void after_table_call(const Edge* edge, const Registers* registers, const void* data)
{
   Addr start = registers ? guest_result(registers) : 0;
   SizeT size = requested[thread_running()];
   if (start && size > 0 && guest_is_readable(start, size)) {
      forget_table(start);
      VG_(addToXA)(finaliser_tables, &(Range){start, start + size});
   }
}

// The caller may be a static helper, whose name was stripped.
static Bool is_called_for_finalisers(const Edge* edge)
{
   const Function* caller = edge->spot->function;
   const Spot* helpers_call = frame_innermost().edge->spot;
   if ((!caller->symbol || caller->symbol->is_local) && helpers_call)
      caller = helpers_call->function;
   return caller->name && (text_starts_with(caller->name, "caml_final_") ||
                           text_equals(caller->name, "caml_orphan_finalisers"));
}

static void on_shutdown(const Edge* edge, const Registers* registers, const void* data)
{
   has_shut_down = True;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook table = {"finaliser table", HOOK_STATE, before_table_call, after_table_call};
   static const Hook shutdown = {"shutdown", HOOK_STATE, NULL, on_shutdown};
   static const HChar* const allocators[] = {"caml_stat_alloc", "caml_stat_alloc_noexc",
                                             "caml_stat_resize", "caml_stat_free", NULL};
   if (ocaml_runtime_function_among(edge->callee, allocators) && is_called_for_finalisers(edge))
      edge_add_hook(edge, &table, NULL);
   if (ocaml_frees_heap(edge))
      edge_add_hook(edge, &shutdown, NULL);
}

static void on_unload(Binary* binary)
{
   has_shut_down |= binary == ocaml_abi.runtime;
}

void ocaml_tracing_init(void)
{
   unscanned = NEW_ARRAY(Addr);
   finaliser_tables = NEW_ARRAY(Range);
   requested = NEW_PER_THREAD(SizeT);
   ocaml_private_roots_init();
   ocaml_stack_roots_init();
   ocaml_top_level_init();
   edges_observe(STAGE_READ, on_edge);
   binaries_observe_unload(on_unload);
}
