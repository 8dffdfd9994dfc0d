// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/accesses.h"

#include "engine/stacks/stack.h"
#include "engine/translate/instrument.h"
#include "engine/translate/ir.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/stubs/calls.h"
#include "runtimes/ocaml/stubs/stale_addresses.h"
#include "runtimes/ocaml/stubs/unboxed.h"

// libc's vector code reads this far outside its buffers.
enum { OVER_READ = 128 };

static void report(Fault fault, const Instruction* instruction, const HChar* detail)
{
   stub_listener->fault(fault, stub_listener->place(NULL, instruction), detail);
}

static void check_access(Addr address, PackedAccess packed, Bool is_write)
{
   const Instruction* instruction = access_instruction(packed);
   SizeT size = access_size(packed);
   if ((counters.role != ROLE_FOREIGN && counters.role != ROLE_ALLOC) ||
       !ocaml_heap_holds(address, size))
      return;
   *(is_write ? &running_call->bytes_in : &running_call->bytes_out) += size;
   Bool may_over_read = !is_write && size >= 16;
   if (counters.role != ROLE_FOREIGN) {
      if (!is_write && ocaml_address_is_unallocated(address, size + OVER_READ))
         report(FAULT_STALE_VALUE, instruction, "has the runtime copy from");
   } else if (UNLIKELY(running_calls->has_released_runtime)) {
      if (!may_over_read ||
          (ocaml_heap_holds(address - OVER_READ, 1) && ocaml_heap_holds(address + OVER_READ, 1)) ||
          range_contains(running_domain->minor_heap, address))
         report(FAULT_UNLOCKED_ACCESS, instruction, is_write ? "writes to" : "reads");
   } else if (UNLIKELY(ocaml_address_is_stale(address, size, may_over_read ? OVER_READ : 0))) {
      report(FAULT_STALE_VALUE, instruction, is_write ? "writes through" : "reads through");
   } else if (UNLIKELY(running_call->n_suspects > 0) && !is_write) {
      ocaml_stale_note_read(address, size);
   }
}

static void on_read(Addr address, PackedAccess packed)
{
   check_access(address, packed, False);
}

static void on_write(Addr address, PackedAccess packed)
{
   check_access(address, packed, True);
}

static void on_word_write(Addr address, PackedAccess packed, UWord stored)
{
   check_access(address, packed, True);
   if (UNLIKELY(ocaml_value_is_stale(stored)) && counters.role == ROLE_FOREIGN &&
       !running_calls->has_released_runtime && ocaml_heap_holds(address, sizeof(UWord)) &&
       ocaml_may_be_field(address))
      report(FAULT_STALE_VALUE, access_instruction(packed), "stores");
}

static Bool is_on_stack_or_static(const IRSB* block, const IRExpr* address)
{
   Long offset;
   const IRExpr* base = ir_definition(block, ir_base(block, address, &offset));
   return base->tag == Iex_Const ||
          (base->tag == Iex_Get && base->Iex.Get.offset == OFFSET_STACK_POINTER);
}

static void before_access(IRSB* block, Placement place, const Instruction* instruction,
                          const Access* access)
{
   if (ocaml_origin(place.function) != ORIGIN_FOREIGN || ocaml_is_in_runtime(place.function) ||
       access->guard || is_on_stack_or_static(block, access->address))
      return;
   IRExpr* page =
      ir_compute(block, Iop_Shr64, access->address, IRExpr_Const(IRConst_U8(HEAP_PAGE_BITS)));
   IRExpr* index = ir_compute(block, Iop_And64, page, ir_load(block, ir_pointer(&in_stub_mask)));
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

static void check_buffer(CorePart part, Addr start, SizeT size, Bool is_write)
{
   if (part != Vg_CoreSysCall || !running_call->id.stub || counters.role != ROLE_FOREIGN ||
       size == 0 || !ocaml_heap_holds(start, 1))
      return;
   if (running_calls->has_released_runtime)
      report(FAULT_UNLOCKED_ACCESS, NULL,
             is_write ? "has a system call write to" : "has a system call read");
   else if (ocaml_address_is_stale(start, 1, 0))
      report(FAULT_STALE_VALUE, NULL, "gives a system call");
   if (!is_write)
      running_call->bytes_out += size;
}

static void before_kernel_read(CorePart part, ThreadId tid, const HChar* what, Addr start,
                               SizeT size)
{
   check_buffer(part, start, size, False);
}

static void before_kernel_read_of_text(CorePart part, ThreadId tid, const HChar* what, Addr start)
{
   check_buffer(part, start, 1, False);
}

static void before_kernel_write(CorePart part, ThreadId tid, const HChar* what, Addr start,
                                SizeT size)
{
   check_buffer(part, start, size, True);
}

void ocaml_check_result(const Edge* edge, const Registers* registers)
{
   if (UNLIKELY(ocaml_value_is_stale(guest_result(registers))) && ocaml_returns_value(edge))
      stub_listener->fault(FAULT_STALE_VALUE, stub_listener->place(edge, NULL), "returns");
}

// The runtime's functions that take values, with a bit for each such argument.
static UInt value_arguments_of(const Function* function)
{
   static const struct {
      const HChar* name;
      UInt arguments;
   } takers[] = {{"caml_modify", 3},         {"caml_initialize", 3},
                 {"caml_callback", 3},       {"caml_callback_exn", 3},
                 {"caml_callback_res", 3},   {"caml_callback2", 7},
                 {"caml_callback2_exn", 7},  {"caml_callback2_res", 7},
                 {"caml_callback3", 15},     {"caml_callback3_exn", 15},
                 {"caml_callback3_res", 15}, {"caml_callbackN", 1},
                 {"caml_callbackN_exn", 1},  {"caml_raise", 1},
                 {"caml_raise_with_arg", 3}, {"caml_alloc_some", 1},
                 {"caml_string_length", 1},  {"caml_array_length", 1},
                 {"caml_failwith_value", 1}, {"caml_modify_generational_global_root", 2}};
   for (UInt i = 0; i < COUNT_OF(takers); i++)
      if (ocaml_runtime_function_is(function, takers[i].name))
         return takers[i].arguments;
   return 0;
}

// The first argument of caml_modify is a field, which need not follow a header.
static void check_arguments(const Edge* edge, const Registers* registers)
{
   Bool takes_field = edge->role == ROLE_BARRIER;
   for (UInt i = 0; running_call->id.stub && edge->value_arguments >> i; i++) {
      UWord argument = guest_argument(registers, i);
      if ((edge->value_arguments >> i & 1) &&
          (i == 0 && takes_field ? ocaml_address_is_stale(argument, sizeof(UWord), 0)
                                 : ocaml_value_is_stale(argument)))
         report(FAULT_STALE_VALUE, NULL,
                takes_field ? (i == 0 ? "writes through" : "stores") : "passes the runtime");
   }
}

static Bool needs_runtime(const Function* callee)
{
   return value_arguments_of(callee) != 0 || (ocaml_is_in_runtime(callee) && callee->name &&
                                              (text_starts_with(callee->name, "caml_alloc") ||
                                               text_starts_with(callee->name, "caml_copy_")));
}

static void check_lock(const Edge* edge, const Registers* registers)
{
   if (running_calls->has_released_runtime && running_call->id.stub)
      report(FAULT_UNLOCKED_ACCESS, NULL, "has the runtime use");
}

static void on_release(const Edge* edge, const Registers* registers)
{
   running_calls->has_released_runtime = registers != NULL;
}

static void on_acquire(const Edge* edge, const Registers* registers)
{
   running_calls->has_released_runtime = False;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook release = {NULL, on_release}, acquire = {on_acquire, NULL},
                     arguments = {check_arguments, NULL}, lock = {check_lock, NULL};
   if (edge->outer_role == ROLE_FOREIGN && !ocaml_is_in_runtime(edge->spot->function) &&
       needs_runtime(edge->callee))
      edge_add_hook(edge, &lock);
   if (ocaml_releases_runtime(edge))
      edge_add_hook(edge, &release);
   else if (ocaml_acquires_runtime(edge))
      edge_add_hook(edge, &acquire);
   else if (edge->outer_role == ROLE_FOREIGN && !ocaml_is_in_runtime(edge->spot->function) &&
            (edge->value_arguments = (UChar)value_arguments_of(edge->callee)))
      edge_add_hook(edge, &arguments);
}

void ocaml_accesses_init(void)
{
   static const Instrumenter instrumenter = {NULL, before_access};
   ocaml_stale_init();
   instrument_add(&instrumenter);
   edges_observe(on_edge);
   VG_(track_pre_mem_read)(before_kernel_read);
   VG_(track_pre_mem_read_asciiz)(before_kernel_read_of_text);
   VG_(track_pre_mem_write)(before_kernel_write);
}
