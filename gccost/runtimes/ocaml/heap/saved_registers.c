// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/saved_registers.h"

#include "base/per_thread.h"
#include "engine/stacks/thread.h"
#include "runtimes/ocaml/abi/machine.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/origin.h"

typedef struct {
   Addr registers;
   const Segment* segment;
   UInt depth; // of caml_garbage_collection
} SavedRegisters;

static XArray** open_entries; // by thread: SavedRegisters, the innermost last

Addr ocaml_registers_saved_at(ThreadId tid, const Segment* segment, UInt call_depth)
{
   if (open_entries[tid])
      FOR_EACH (const SavedRegisters, entry, open_entries[tid])
         if (entry->segment == segment && entry->depth > call_depth)
            return entry->registers;
   return 0;
}

static void on_entry(const Edge* edge, const Registers* registers, const void* data)
{
   XArray** entries = &open_entries[thread_running()];
   if (!*entries)
      *entries = NEW_ARRAY(SavedRegisters);
   Addr place = ocaml_abi.is_5 ? ocaml5_saved_registers(registers)
                               : ocaml_saved_registers(running_domain->state);
   VG_(addToXA)(*entries, &(SavedRegisters){place, segment_running(), frame_innermost().depth});
}

static void on_return(const Edge* edge, const Registers* registers, const void* data)
{
   VG_(dropTailXA)(open_entries[thread_running()], 1);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"saved registers", HOOK_STATE, on_entry, on_return};
   if (edge->is_entry && ocaml_runtime_function_is(edge->callee, "caml_garbage_collection"))
      edge_add_hook(edge, &hook, NULL);
}

void ocaml_saved_registers_init(void)
{
   open_entries = NEW_PER_THREAD(XArray*);
   edges_observe(STAGE_READ, on_edge);
}
