// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/accesses.h"

#include "base/observers.h"
#include "engine/translate/ir.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/stubs/c_library.h"
#include "runtimes/ocaml/stubs/local_roots.h"
#include "runtimes/ocaml/stubs/runtime_calls.h"
#include "runtimes/ocaml/stubs/shadow.h"
#include "runtimes/stub_watch.h"

#include "pub_tool_machine.h"

_Static_assert((UWord)N_GRANULES == HEAP_PAGES, "one mask serves both tables");

static OBSERVERS(const HeapAccess* access) doubt_observers, write_observers;
static OBSERVERS(Addr address, const Instruction* instruction) state_observers;

KnownBlock ocaml_block_from(Provenance provenance)
{
   UWord header;
   Addr block = provenance_block(provenance);
   if (provenance_epoch(provenance) != running_call()->epoch || !value_header(block, &header) ||
       header_tag(header) == INFIX_TAG || ocaml_region_of(block) == IN_C)
      return (KnownBlock){0};
   return (KnownBlock){{block, block + header_words(header) * sizeof(UWord)}, header_tag(header)};
}

Bool ocaml_stores_field(const HeapAccess* access)
{
   KnownBlock block = ocaml_block_from(access->provenance);
   if (!access->knows_stored || !block.fields.end)
      return access->accessor == BY_BARRIER;
   return block.tag < CONTINUATION_TAG && range_contains(block.fields, access->address);
}

ALWAYS_INLINE Bool is_doubtful(Addr address, Provenance provenance, const Call* call)
{
   if (LIKELY(provenance_epoch(provenance) == call->epoch))
      return call->lock != LOCK_HELD;
   return call->lock != LOCK_HELD || provenance_is_pointer(provenance) ||
          (address >= running_domain->minor_heap.start && address < ocaml_call_young_ptr());
}

static void tell_rules(const HeapAccess* access, const Call* call)
{
   Bool is_in_doubt = is_doubtful(access->address, access->provenance, call);
   if (is_in_doubt || provenance_is_stale(access->stored_provenance, call->epoch))
      NOTIFY(doubt_observers, access);
   if (access->is_write && access->accessor != BY_RUNTIME && call->lock == LOCK_HELD &&
       !provenance_is_stale(access->provenance, call->epoch))
      NOTIFY(write_observers, access);
}

// Stubs use these parts of the domain's state all the time, and never for a C block.
static Bool is_busy_state(Addr address)
{
   enum { YOUNG_POINTERS = 64 };
   return address - running_domain->state < YOUNG_POINTERS || address == ocaml_local_roots_head();
}

static NOINLINE void note_c_access(Addr address, PackedAccess packed, Bool is_write)
{
   UChar marks = *stub_watch_at(address);
   const Call* call = running_call();
   if (marks & (WATCH_FREED | WATCH_UNHELD) &&
       (call->runtime_depth == 0 || counters.role == ROLE_ALLOC))
      stub_listener->watched_access(address, is_write, access_instruction(packed));
   if (marks & WATCH_RUNTIME && is_write && call->runtime_depth == 0)
      NOTIFY(state_observers, address, access_instruction(packed));
   if (marks & WATCH_RUNTIME_BLOCK && is_busy_state(address))
      stub_watch_remove((Range){address, address + 1}, WATCH_RUNTIME_BLOCK);
}

// `stored` is NULL unless it is known.
ALWAYS_INLINE void note_access(Addr address, PackedAccess packed, Provenance provenance,
                               Bool is_write, const UWord* stored, Provenance stored_provenance)
{
   SizeT size = access_size(packed);
   Call* call = running_call();
   if (counters.role != ROLE_FOREIGN && counters.role != ROLE_ALLOC)
      return;
   Region region = IN_MINOR_HEAP;
   if (!range_contains(running_domain->minor_heap, address))
      region = ocaml_heap_holds(address, size) ? IN_MAJOR_HEAP
               : ocaml_is_static(address)      ? IN_STATIC_DATA
                                               : IN_C;
   if (region >= IN_MAJOR_HEAP)
      *(is_write ? &call->bytes_in : &call->bytes_out) += size;
   if (!call->epoch)
      return;
   if (region == IN_C) {
      note_c_access(address, packed, is_write);
      return;
   }
   Bool is_own = call_is_checked(call);
   if (!is_own && (is_write || counters.role != ROLE_ALLOC))
      return;
   provenance = !is_own ? 0 : provenance || !is_write ? provenance : ocaml_buffer_being_filled();
   if (is_write || UNLIKELY(is_doubtful(address, provenance, call)))
      tell_rules(&(HeapAccess){address, size, provenance, stored ? *stored : 0, stored_provenance,
                               access_instruction(packed), region, is_own ? BY_STUB : BY_RUNTIME,
                               is_write, stored != NULL},
                 call);
}

static NOINLINE void note_read(Addr address, PackedAccess packed, Provenance provenance)
{
   note_access(address, packed, provenance, False, NULL, 0);
}

// Most reads are proper, and of young blocks.
static void on_read(Addr address, PackedAccess packed, Provenance provenance)
{
   Call* call = running_call();
   if (LIKELY(provenance_epoch(provenance) == call->epoch && call->lock == LOCK_HELD &&
              counters.role == ROLE_FOREIGN && range_contains(running_domain->minor_heap, address)))
      call->bytes_out += access_size(packed);
   else
      note_read(address, packed, provenance);
}

// C's memory may share a page with the heap.
static void on_straying_read(Addr address, PackedAccess packed, Provenance provenance)
{
   if (ocaml_heap_holds_word(VG_ROUNDDN(address, sizeof(UWord))))
      on_read(address, packed, provenance);
}

static void on_write(Addr address, PackedAccess packed, Provenance provenance)
{
   note_access(address, packed, provenance, True, NULL, 0);
}

static void on_word_write(Addr address, PackedAccess packed, Provenance provenance, UWord stored,
                          Provenance stored_provenance)
{
   note_access(address, packed, provenance, True, &stored, stored_provenance);
   if (stored % sizeof(UWord) == 0 && !stored_provenance && ocaml_heap_holds(address, 1))
      stub_listener->handed_on(stored);
   else if (*stub_watch_at(address) & WATCH_RUNTIME_BLOCK && !stored_provenance)
      stub_listener->given(stored);
}

// Vector code, as in strlen, reads around its buffer and so in the blocks beside it. The C
// library's first load through an argument, though, is from the buffer itself.
static Bool may_stray(const IRSB* block, Placement place, const Instruction* instruction,
                      const Access* access)
{
   enum { FIRST_LOAD_WITHIN = 64 };
   if (access->is_write || access->size < 16)
      return False;
   return !place.function->is_library ||
          instruction->address - place.range.start > FIRST_LOAD_WITHIN ||
          ir_definition(block, access->address)->tag != Iex_Get;
}

// Generated code looks the address up in two tables, and calls out only if either has it. Outside a
// stub it finds their first entries, which are 0.
static void before_access(IRSB* block, Placement place, const Instruction* instruction,
                          const Access* access)
{
   if (ocaml_shadowing() == SHADOW_NONE || access->guard ||
       ocaml_is_on_stack_or_static(block, access->address))
      return;
   ShadowedWord address = ocaml_shadowed_word(block, access->address, 0);
   IRExpr* marks = ocaml_emit_table_byte(block, ocaml_heap_pages, address.word, HEAP_PAGE_BITS);
   Bool strays = may_stray(block, place, instruction, access);
   if (!strays) {
      IRExpr* watched = ocaml_emit_table_byte(block, stub_watch, address.word, GRANULE_BITS);
      marks = ir_compute(block, Iop_Or64, marks, watched);
   }
   IRExpr* guard = ir_compare(block, Iop_CmpNE64, marks, ir_word(0));
   IRType type = access->stored ? typeOfIRExpr(block->tyenv, access->stored) : Ity_INVALID;
   if (place.function->is_library || (type != Ity_I64 && type != Ity_V128)) {
      ir_call(block, guard,
              access->is_write ? on_write
              : strays         ? on_straying_read
                               : on_read,
              mkIRExprVec_3(address.word,
                            ir_word(access_pack(instruction, access->size, access->is_write)),
                            address.provenance));
      return;
   }
   for (UInt i = 0; i < access->size / sizeof(UWord); i++) {
      ShadowedWord stored = ocaml_shadowed_word(block, access->stored, i);
      IRExpr* at = ir_offset(block, address.word, i * sizeof(UWord));
      ir_call(block, guard, on_word_write,
              mkIRExprVec_5(at, ir_word(access_pack(instruction, sizeof(UWord), True)),
                            address.provenance, stored.word, stored.provenance));
   }
}

static Provenance provenance_in_system_call(ThreadId tid, Addr buffer)
{
   Registers registers, shadows;
   thread_registers(tid, &registers);
   VG_(get_shadow_regs_area)(tid, (UChar*)&shadows, 1, 0, sizeof shadows);
   for (UInt i = 0; i < N_SYSTEM_CALL_ARGUMENTS; i++)
      if (guest_system_call_argument(&registers, i) == buffer)
         return guest_system_call_argument(&shadows, i);
   return 0;
}

static void note_buffer(CorePart part, ThreadId tid, Addr start, SizeT size, Bool is_write)
{
   Call* call = running_call();
   if (part != Vg_CoreSysCall || !call->open.id.stub || counters.role != ROLE_FOREIGN || size == 0)
      return;
   Region region = ocaml_region_of(start);
   if (region >= IN_MAJOR_HEAP && !is_write)
      call->bytes_out += size;
   if (!call_is_checked(call))
      return;
   Provenance provenance = region == IN_C ? 0 : provenance_in_system_call(tid, start);
   if (!provenance && is_write)
      provenance = ocaml_buffer_being_filled();
   if (region != IN_C)
      tell_rules(&(HeapAccess){start, size, provenance, .region = region, .accessor = BY_KERNEL,
                               .is_write = is_write},
                 call);
   else if (*stub_watch_at(start) & (WATCH_FREED | WATCH_UNHELD))
      stub_listener->watched_access(start, is_write, NULL);
}

static void before_kernel_read(CorePart part, ThreadId tid, const HChar* what, Addr start,
                               SizeT size)
{
   note_buffer(part, tid, start, size, False);
}

static void before_kernel_read_of_text(CorePart part, ThreadId tid, const HChar* what, Addr start)
{
   note_buffer(part, tid, start, 1, False);
}

static void before_kernel_write(CorePart part, ThreadId tid, const HChar* what, Addr start,
                                SizeT size)
{
   note_buffer(part, tid, start, size, True);
}

// Without the lock, the call itself is the fault.
static void on_barrier(const RuntimeCall* barrier)
{
   const Call* call = running_call();
   Addr field = guest_argument(barrier->registers, 0);
   Region region = ocaml_region_of(field);
   if (call->epoch && call->lock == LOCK_HELD && region != IN_C)
      tell_rules(&(HeapAccess){field, sizeof(UWord), argument_provenance(barrier, 0),
                               guest_argument(barrier->registers, 1),
                               argument_provenance(barrier, 1), NULL, region, BY_BARRIER, True,
                               True, (barrier->api->flags & API_READS_FIELD) != 0},
                 call);
}

void ocaml_observe_doubtful_accesses(void (*observer)(const HeapAccess* access))
{
   OBSERVE(doubt_observers, observer);
}

void ocaml_observe_writes(void (*observer)(const HeapAccess* access))
{
   OBSERVE(write_observers, observer);
}

void ocaml_observe_state_writes(void (*observer)(Addr address, const Instruction* instruction))
{
   OBSERVE(state_observers, observer);
}

void ocaml_accesses_init(void)
{
   static const Instrumenter instrumenter = {NULL, before_access};
   instrument_add(&instrumenter);
   ocaml_observe_runtime_calls(API_TAKES_FIELD, on_barrier);
   VG_(track_pre_mem_read)(before_kernel_read);
   VG_(track_pre_mem_read_asciiz)(before_kernel_read_of_text);
   VG_(track_pre_mem_write)(before_kernel_write);
}
