// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/cells.h"

#include "base/core.h"
#include "base/observers.h"
#include "heap/roots.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/private_roots.h"
#include "runtimes/ocaml/stubs/calls.h"
#include "runtimes/ocaml/stubs/static_data.h"

enum { N_CELLS = 1 << 18, DOMAIN_STATE_BYTES = 1024 };

// In place of the provenance of a cell that is a local root. No pointer has a count of 4.
enum { LOCAL_ROOT = 4 };

typedef struct {
   Addr address;
   UWord word;
   Provenance provenance;
   const struct Place* keeper; // NULL on the stack
   UInt call, generation;
} Cell;

UChar ocaml_cell_is_set[HEAP_PAGES + 4];

static Cell* cells;
static UInt generation;

// The pointers that were lately loaded from cells of earlier calls, by a hash of their provenance.
typedef struct {
   Provenance provenance;
   const struct Place* keeper;
   UInt call; // that loaded it
} Kept;

static Kept lately_loaded[256];
static OBSERVERS(Addr cell, UWord word, Provenance provenance,
                 const Instruction* instruction) keeping_observers;

ALWAYS_INLINE UChar* is_set(Addr address)
{
   return &ocaml_cell_is_set[address / sizeof(UWord) % HEAP_PAGES];
}

ALWAYS_INLINE Cell* slot_for(Addr address)
{
   return &cells[address / sizeof(UWord) % N_CELLS];
}

ALWAYS_INLINE Cell* cell_at(Addr address)
{
   Cell* cell = slot_for(address);
   return *is_set(address) && cell->address == address && cell->generation == generation ? cell
                                                                                         : NULL;
}

static Kept* kept_slot(Provenance provenance)
{
   return &lately_loaded[provenance * 0x9e3779b97f4a7c15UL >> 56];
}

const struct Place* ocaml_keeper_of(Provenance provenance)
{
   const Kept* kept = kept_slot(provenance);
   return kept->provenance == provenance && kept->call == running_call()->open.id.number
             ? kept->keeper
             : NULL;
}

// A stub may hand a pointer to another thread, and wait for that with the runtime still held.
static Bool is_good_in_some_call(Provenance provenance)
{
   FOR_EACH_OPEN_CALL (call)
      if (((const Call*)call)->epoch == provenance_epoch(provenance))
         return True;
   return False;
}

static Bool is_c_memory(Addr address, Provenance of_address)
{
   Addr block = provenance_block(of_address);
   UInt tag = block ? header_tag(guest_pointer_at(block - sizeof(UWord))) : 0;
   return ocaml_region_of(address) == IN_C || tag == CUSTOM_TAG || tag == ABSTRACT_TAG;
}

// The cell is from an earlier epoch.
static NOINLINE Provenance load_outdated(const Cell* cell, Provenance of_address, const Call* call)
{
   if (cell->keeper && !is_c_memory(cell->address, of_address))
      return call->epoch; // another block has taken the place of the one that had the cell
   if (!provenance_is_pointer(cell->provenance))
      return cell->provenance;
   if (roots_find(cell->address))
      return provenance_of_value(cell->word, call->epoch);
   if (!cell->keeper)
      return cell->call == call->open.id.number ? cell->provenance : call->epoch;
   if (ocaml_has_private_roots() || is_good_in_some_call(cell->provenance))
      return call->epoch;
   if (cell->call != call->open.id.number)
      *kept_slot(cell->provenance) = (Kept){cell->provenance, cell->keeper, call->open.id.number};
   return cell->provenance;
}

static Provenance load_field(UWord word, Provenance of_address, const Call* call)
{
   UWord header;
   Bool is_value = provenance_epoch(of_address) == call->epoch &&
                   value_header(provenance_block(of_address), &header) &&
                   header_tag(header) < NO_SCAN_TAG;
   return is_value ? provenance_of_value(word, call->epoch) : call->epoch;
}

Provenance ocaml_cells_load(Addr address, UWord word, Provenance of_address)
{
   const Call* call = running_call();
   if (!call_is_checked(call) || !points_to_values(word))
      return 0;
   const Cell* cell = cell_at(address);
   if (cell && cell->provenance == LOCAL_ROOT)
      return provenance_of_value(word, call->epoch);
   if (cell && cell->word == word)
      return provenance_epoch(cell->provenance) == call->epoch
                ? cell->provenance
                : load_outdated(cell, of_address, call);
   if (provenance_is_pointer(of_address))
      return load_field(word, of_address, call);
   return roots_find(address) ? provenance_of_value(word, call->epoch) : call->epoch;
}

// A parser may store its position in a struct at every step.
static const struct Place* keeper_at(const Instruction* instruction, const Call* call)
{
   static struct {
      const Instruction* instruction;
      UInt call;
      const struct Place* place;
   } recent[64];
   UWord index = instruction->address % COUNT_OF(recent);
   if (recent[index].instruction != instruction || recent[index].call != call->open.id.number) {
      recent[index].instruction = instruction;
      recent[index].call = call->open.id.number;
      recent[index].place = stub_listener->place(NULL, instruction);
   }
   return recent[index].place;
}

void ocaml_cells_store(Addr address, UWord word, Provenance of_address, Provenance provenance,
                       const Instruction* instruction)
{
   const Call* call = running_call();
   const struct Place* keeper = NULL;
   Bool is_followed = call_is_checked(call) && points_to_values(word);
   if (is_followed && !range_contains(thread_own_stack(), address)) {
      if (!is_c_memory(address, of_address))
         return;
      is_followed = address - running_domain->state >= DOMAIN_STATE_BYTES;
      if (is_followed) {
         NOTIFY(keeping_observers, address, word, provenance, instruction);
         keeper = keeper_at(instruction, call);
      }
   }
   *is_set(address) = is_followed;
   if (is_followed)
      *slot_for(address) =
         (Cell){address, word, provenance, keeper, call->open.id.number, generation};
}

ALWAYS_INLINE Provenance stored_in(const Cell* cell)
{
   return cell->call == running_call()->open.id.number && cell->word == *(const UWord*)cell->address
             ? cell->provenance
             : 0;
}

Provenance ocaml_cells_stored(Addr address)
{
   const Cell* cell = cell_at(address);
   return cell && guest_is_readable(address, sizeof(UWord)) ? stored_in(cell) : 0;
}

void ocaml_cells_unset(Addr address)
{
   *is_set(address) = False;
}

Provenance ocaml_cells_mark_root(Addr address)
{
   Cell* cell = cell_at(address);
   if (!cell)
      return 0;
   Provenance stored = stored_in(cell);
   cell->provenance = LOCAL_ROOT;
   return stored;
}

void ocaml_cells_forget(void)
{
   generation++;
}

// Its value is good until the next call that may collect.
static void on_root_removed(Root* root)
{
   Cell* cell = cell_at(root->node.key);
   if (cell && running_call()->epoch && running_call()->runtime_depth == 1) {
      cell->word = guest_pointer_at(cell->address);
      cell->provenance = provenance_of_value(cell->word, running_call()->epoch);
      cell->call = running_call()->open.id.number;
   } else if (cell) {
      *is_set(cell->address) = False;
   }
}

void ocaml_observe_keeping(void (*observer)(Addr cell, UWord word, Provenance provenance,
                                            const Instruction* instruction))
{
   OBSERVE(keeping_observers, observer);
}

void ocaml_cells_init(void)
{
   cells = core_map_zeroed(N_CELLS * sizeof(Cell));
   roots_observe_removed(on_root_removed);
}
