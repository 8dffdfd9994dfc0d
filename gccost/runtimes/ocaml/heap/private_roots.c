// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/private_roots.h"

#include "engine/stacks/backtrace.h"
#include "heap/graph.h"
#include "runtimes/described/collections.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/lookalikes.h"
#include "runtimes/ocaml/origin.h"

#include "pub_tool_hashtable.h"

// The variable holds the newest hook, which calls the one before.
static Addr variable, threads_hook;
static Bool threads_hook_hides_another;

// A hook passes each of its roots to the `scanning_action` that it is given. A minor collection
// may be shown only the new ones, so a cell is forgotten only when a major cycle leaves it out.
typedef struct {
   VgHashNode node; // by the cell's address
   ULong cycle;     // in which it was last shown
} Cell;

static VgHashTable* cells;
static Addr action;
static ULong cycle; // of the hook's latest call
static ULong last_whole_scan;

Bool ocaml_has_private_roots(void)
{
   return guest_pointer_at(variable) != threads_hook || threads_hook_hides_another;
}

static void before_threads_start(const Edge* edge, const Registers* registers, const void* data)
{
   threads_hook_hides_another = ocaml_has_private_roots();
}

static void after_threads_start(const Edge* edge, const Registers* registers, const void* data)
{
   threads_hook = guest_pointer_at(variable);
}

static Bool is_in_minor_collection(void)
{
   FOR_EACH_FRAME (frame, segment_running()) {
      if (frame.edge->role == ROLE_MINOR || !role_is_phase(frame.edge->role))
         return frame.edge->role == ROLE_MINOR;
   }
   return False;
}

static void on_scan(const Edge* edge, const Registers* registers, const void* data)
{
   action = guest_argument(registers, 0);
   collections_count(COLLECTION_MAJOR, &cycle);
   if (!is_in_minor_collection())
      last_whole_scan = cycle;
}

// The action takes (value, cell), after one more argument on OCaml 5.
static void on_action(const Edge* edge, const Registers* registers, const void* data)
{
   Addr address = guest_argument(registers, ocaml_abi.is_5 ? 2 : 1);
   Cell* cell = VG_(HT_lookup)(cells, address);
   if (!cell) {
      cell = NEW(Cell);
      cell->node.key = address;
      VG_(HT_add_node)(cells, cell);
   }
   cell->cycle = cycle;
}

static void (*young_visitor)(UWord word);

static const Binary* scanned_binary; // or NULL for the C heap

static Bool is_young(UWord word)
{
   return word % sizeof(UWord) == 0 && ocaml_is_in_minor_heap(word);
}

// In a large minor heap, many a constant or short text passes for an address.
static void visit_young_values(Range memory)
{
   for (Addr at = VG_ROUNDUP(memory.start, sizeof(UWord)); at + sizeof(UWord) <= memory.end;
        at += sizeof(UWord)) {
      UWord word = *(const UWord*)at;
      if (is_young(word) && !ocaml_is_lookalike(word) &&
          !(scanned_binary && binary_word_is_initial(scanned_binary, at, word)))
         young_visitor(word);
   }
}

static void visit_young_values_in_data(const Binary* binary)
{
   scanned_binary = binary;
   FOR_EACH (const Range, data, binary->image.data)
      if (guest_is_readable(data->start + binary->bias, data->end - data->start))
         visit_young_values((Range){data->start + binary->bias, data->end + binary->bias});
   scanned_binary = NULL;
}

void ocaml_visit_private_roots(void (*visit)(UWord word), Bool has_just_collected)
{
   if (!ocaml_has_private_roots())
      return;
   VG_(HT_ResetIter)(cells);
   for (Cell* cell; (cell = VG_(HT_Next)(cells));) {
      if (cell->cycle >= last_whole_scan) {
         visit(guest_pointer_at(cell->node.key));
      } else {
         VG_(HT_remove_at_Iter)(cells);
         VG_(free)(cell);
      }
   }
   young_visitor = visit;
   if (!has_just_collected)
      binaries_visit_loaded(visit_young_values_in_data);
   if (!has_just_collected && c_heap)
      c_heap->visit_blocks(visit_young_values);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook scan = {"private roots", HOOK_STATE, on_scan, NULL};
   static const Hook shown = {"private roots", HOOK_STATE, on_action, NULL};
   if (role_is_phase(edge->outer_role) && edge->target == guest_pointer_at(variable))
      edge_add_hook(edge, &scan, NULL);
   else if (edge->target == action && role_is_phase(edge->outer_role) &&
            !ocaml_is_in_runtime(edge->spot->function))
      edge_add_hook(edge, &shown, NULL);

   static const Hook threads_start = {"threads start", HOOK_STATE, before_threads_start,
                                      after_threads_start};
   if (edge->is_entry && VG_STREQ(edge->callee->name, "caml_thread_initialize"))
      edge_add_hook(edge, &threads_start, NULL);
}

void ocaml_private_roots_init(void)
{
   cells = VG_(HT_construct)("gccost.private_roots");
   variable = ocaml_variable("caml_scan_roots_hook");
   edges_observe(STAGE_READ, on_edge);
}
