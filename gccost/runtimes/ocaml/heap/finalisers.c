// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/finalisers.h"

#include "base/per_thread.h"
#include "engine/stacks/backtrace.h"
#include "engine/stacks/thread.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/origin.h"

// As in caml/finalise.h. Entries from `young` on are out of use.
typedef struct {
   UWord closure, value, offset;
} Final;

typedef struct {
   Addr table;
   UWord old, young, size;
} Finalisable;

typedef struct {
   Range memory;
   Addr owner;      // its Finalisable, once that has been found
   Bool was_sought; // True at once for the list of finalisers about to run, which has no owner
} Table;

static XArray* tables;   // Table
static SizeT* requested; // by thread

// Range, as linked. It is a copy, since stubs/runtime_variables.c takes variables out of the
// binary's own list.
static XArray* runtime_data;

static Bool is_owner(Addr address, const Table* table)
{
   const Finalisable* owner = (const Finalisable*)address;
   return guest_is_readable(address, sizeof *owner) && owner->table == table->memory.start &&
          owner->size * sizeof(Final) == table->memory.end - table->memory.start &&
          owner->young <= owner->size;
}

static Addr owner_within(Range range, const Table* table)
{
   for (Addr at = VG_ROUNDUP(range.start, sizeof(UWord)); at < range.end; at += sizeof(UWord))
      if (guest_pointer_at(at) == table->memory.start && is_owner(at, table))
         return at;
   return 0;
}

// OCaml 4 has two static Finalisables. OCaml 5 has two near the start of a caml_final_info, to
// which one of the first fields of the domain's state points.
static Addr find_owner(const Table* table)
{
   enum { STATE_WORDS = 48, INFO_WORDS = 8 };
   Addr owner = 0, bias = ocaml_abi.runtime->bias;
   if (!ocaml_abi.is_5) {
      FOR_EACH (const Range, data, runtime_data)
         owner = owner ? owner : owner_within((Range){data->start + bias, data->end + bias}, table);
      return owner;
   }
   FOR_EACH (Domain*, domain, ocaml_domains()) {
      for (UInt i = 0; i < STATE_WORDS && !owner; i++) {
         Addr info = guest_pointer_at((*domain)->state + i * sizeof(UWord));
         owner = owner_within((Range){info, info + INFO_WORDS * sizeof(UWord)}, table);
      }
   }
   return owner;
}

void ocaml_visit_finaliser_closures(void (*visit)(UWord word))
{
   FOR_EACH (Table, table, tables) {
      if (!table->was_sought)
         table->owner = find_owner(table);
      table->was_sought = True;
      if (!is_owner(table->owner, table) ||
          !guest_is_readable(table->memory.start, table->memory.end - table->memory.start))
         continue;
      for (UWord i = 0; i < ((const Finalisable*)table->owner)->young; i++)
         visit(((const Final*)table->memory.start)[i].closure);
   }
}

void ocaml_visit_finaliser_tables(void (*visit)(UWord word))
{
   FOR_EACH (const Table, table, tables)
      for (Addr at = table->memory.start; at < table->memory.end; at += sizeof(UWord))
         visit(guest_pointer_at(at));
}

static void forget_table(Addr start)
{
   for (Word i = VG_(sizeXA)(tables) - 1; i >= 0; i--)
      if (((const Table*)VG_(indexXA)(tables, i))->memory.start == start)
         VG_(removeIndexXA)(tables, i);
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
      Table table = {{start, start + size}, .was_sought = size % sizeof(Final) != 0};
      VG_(addToXA)(tables, &table);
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

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook table = {"finaliser table", HOOK_STATE, before_table_call, after_table_call};
   static const HChar* const allocators[] = {"caml_stat_alloc", "caml_stat_alloc_noexc",
                                             "caml_stat_resize", "caml_stat_free", NULL};
   if (ocaml_runtime_function_among(edge->callee, allocators) && is_called_for_finalisers(edge))
      edge_add_hook(edge, &table, NULL);
}

void ocaml_finalisers_init(void)
{
   tables = NEW_ARRAY(Table);
   runtime_data = VG_(cloneXA)("gccost.runtime_data", ocaml_abi.runtime->image.data);
   requested = NEW_PER_THREAD(SizeT);
   edges_observe(STAGE_READ, on_edge);
}
