// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/accesses.h"

#include "base/observers.h"
#include "engine/translate/instrument.h"
#include "engine/translate/ir.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/stubs/calls.h"

static OBSERVERS(const HeapAccess* access) access_observers;
static OBSERVERS(Addr buffer, Bool is_write) system_call_observers;
static OBSERVERS(const Edge* edge, UWord result) result_observers;

static void note_access(Addr address, PackedAccess packed, Bool is_write, UWord stored)
{
   SizeT size = access_size(packed);
   if ((counters.role != ROLE_FOREIGN && counters.role != ROLE_ALLOC) ||
       !ocaml_heap_holds(address, size))
      return;
   *(is_write ? &running_call()->bytes_in : &running_call()->bytes_out) += size;
   HeapAccess access = {address,
                        size,
                        .slack = !is_write && size >= 16 ? OVER_READ : 0,
                        .stored = stored,
                        .instruction = access_instruction(packed),
                        .is_write = is_write,
                        .is_for_runtime = counters.role == ROLE_ALLOC};
   NOTIFY(access_observers, &access);
}

static void on_read(Addr address, PackedAccess packed)
{
   note_access(address, packed, False, 0);
}

static void on_write(Addr address, PackedAccess packed)
{
   note_access(address, packed, True, 0);
}

static void on_word_write(Addr address, PackedAccess packed, UWord stored)
{
   note_access(address, packed, True, stored);
}

static Bool is_on_stack_or_static(const IRSB* block, const IRExpr* address)
{
   Long offset;
   const IRExpr* base = ir_definition(block, ir_base(block, address, &offset));
   return base->tag == Iex_Const ||
          (base->tag == Iex_Get && base->Iex.Get.offset == OFFSET_STACK_POINTER);
}

// Generated code looks the address's page up in the heap map, and calls out only if that is in use.
// Outside a stub the mask is 0, so it finds page 0, which never is.
static void before_access(IRSB* block, Placement place, const Instruction* instruction,
                          const Access* access)
{
   if (ocaml_origin(place.function) != ORIGIN_FOREIGN || ocaml_is_in_runtime(place.function) ||
       access->guard || is_on_stack_or_static(block, access->address))
      return;
   IRExpr* page =
      ir_compute(block, Iop_Shr64, access->address, IRExpr_Const(IRConst_U8(HEAP_PAGE_BITS)));
   IRExpr* index = ir_compute(block, Iop_And64, page, ir_load(block, ir_pointer(&stub_calls.mask)));
   IRExpr* parts =
      ir_assign(block, Ity_I8,
                IRExpr_Load(Iend_LE, Ity_I8, ir_offset(block, index, (UWord)ocaml_heap_pages)));
   IRExpr* guard = ir_compare(block, Iop_CmpNE8, parts, IRExpr_Const(IRConst_U8(0)));
   IRExpr* packed = ir_word(access_pack(instruction, access->size));
   if (access->stored && !place.function->is_library &&
       typeOfIRExpr(block->tyenv, access->stored) == Ity_I64)
      ir_call(block, guard, on_word_write, mkIRExprVec_3(access->address, packed, access->stored));
   else
      ir_call(block, guard, access->is_write ? on_write : on_read,
              mkIRExprVec_2(access->address, packed));
}

static void note_buffer(CorePart part, Addr start, SizeT size, Bool is_write)
{
   if (part != Vg_CoreSysCall || !stub_call_current().stub || counters.role != ROLE_FOREIGN ||
       size == 0 || !ocaml_heap_holds(start, 1))
      return;
   NOTIFY(system_call_observers, start, is_write);
   if (!is_write)
      running_call()->bytes_out += size;
}

static void before_kernel_read(CorePart part, ThreadId tid, const HChar* what, Addr start,
                               SizeT size)
{
   note_buffer(part, start, size, False);
}

static void before_kernel_read_of_text(CorePart part, ThreadId tid, const HChar* what, Addr start)
{
   note_buffer(part, start, 1, False);
}

static void before_kernel_write(CorePart part, ThreadId tid, const HChar* what, Addr start,
                                SizeT size)
{
   note_buffer(part, start, size, True);
}

void ocaml_accesses_note_result(const Edge* edge, const Registers* registers)
{
   NOTIFY(result_observers, edge, guest_result(registers));
}

void ocaml_observe_accesses(void (*observer)(const HeapAccess* access))
{
   OBSERVE(access_observers, observer);
}

void ocaml_observe_system_calls(void (*observer)(Addr buffer, Bool is_write))
{
   OBSERVE(system_call_observers, observer);
}

void ocaml_observe_results(void (*observer)(const Edge* edge, UWord result))
{
   OBSERVE(result_observers, observer);
}

void ocaml_accesses_init(void)
{
   static const Instrumenter instrumenter = {NULL, before_access};

   instrument_add(&instrumenter);

   VG_(track_pre_mem_read)(before_kernel_read);
   VG_(track_pre_mem_read_asciiz)(before_kernel_read_of_text);
   VG_(track_pre_mem_write)(before_kernel_write);
}
