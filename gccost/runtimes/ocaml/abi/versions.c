// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/versions.h"

#include "base/per_thread.h"
#include "engine/stacks/thread.h"
#include "engine/translate/ir.h"

#define OCAML_4_PROMOTION "caml_oldify_local_roots", "caml_final_update_minor_roots"
#define OCAML_5_PROMOTION "caml_final_do_young_roots", "caml_final_update_last_minor"

static const OcamlVersion versions[] = {
   {"4.13",
    False,
    {.young_start = 48,
     .young_end = 56,
     .stack_high = 144,
     .extern_sp = 160,
     .gc_regs = 224,
     .stat_heap_wsz = 336},
    .chunk_size = 32,
    OCAML_4_PROMOTION},
   {"4.14",
    False,
    {.young_start = 48,
     .young_end = 56,
     .stack_high = 144,
     .extern_sp = 160,
     .gc_regs = 224,
     .stat_heap_wsz = 336},
    .chunk_size = 40,
    OCAML_4_PROMOTION},
   {"5.3",
    True,
    {.young_start = 16, .young_end = 24, .current_stack = 40},
    .chunk_size = 0,
    OCAML_5_PROMOTION},
   {"5.4",
    True,
    {.young_start = 16, .young_end = 24, .current_stack = 40},
    .chunk_size = 0,
    OCAML_5_PROMOTION},
};

Abi ocaml_abi;

// OCaml 4 has one state, behind a variable. OCaml 5 has a thread-local pointer.
static Addr state_variable, state_thread_offset;

Addr ocaml_variable(const HChar* name)
{
   return binary_address_of(ocaml_abi.runtime, name);
}

// NULL if there is none.
static const OcamlVersion* row_of(const HChar* version)
{
   for (UInt i = 0; i < COUNT_OF(versions); i++)
      if (VG_STREQ(version, versions[i].label))
         return &versions[i];
   return NULL;
}

UInt ocaml5_current_stack_offset(const HChar* version)
{
   if (row_of(version))
      return row_of(version)->state.current_stack;
   return VG_STREQ(version, "5.0") ? 32 : 40; // 5.1 put young_trigger before it
}

const HChar* ocaml_abi_init(const Binary* runtime, const HChar* version)
{
   ocaml_abi = (Abi){runtime, row_of(version)};
   if (!ocaml_abi.version)
      return "the layout of this version of OCaml is not known";
   ocaml_abi.is_5 = ocaml_abi.version->is_5;
   ocaml_abi.is_native = ocaml_variable("caml_start_program") != 0;

   if (!ocaml_abi.is_5) {
      state_variable = ocaml_variable("Caml_state");
      return state_variable ? NULL : "the runtime's state has no symbol";
   }
   FOR_EACH (const Symbol, symbol, runtime->image.thread_locals)
      if (text_equals(symbol->name, "caml_state"))
         state_thread_offset = symbol->address;
   // A library's thread-local variables are wherever the dynamic linker put them.
   Bool is_executable = binary_find_symbol(runtime, "_start") != NULL;
   return state_thread_offset && is_executable ? NULL : "OCaml 5's runtime is in a shared library";
}

Addr ocaml_state_of(ThreadId tid)
{
   if (!ocaml_abi.is_5)
      return guest_pointer_at(state_variable);
   return tid == VG_INVALID_THREADID ? 0
                                     : guest_pointer_at(thread_pointer(tid) + state_thread_offset);
}

IRExpr* ocaml_emit_state(IRSB* block)
{
   if (!ocaml_abi.is_5)
      return ir_load(block, ir_word(state_variable));
   IRExpr* base = ir_register(block, OFFSET_THREAD_POINTER);
   return ir_load(block, ir_offset(block, base, state_thread_offset));
}

Range ocaml_minor_heap(Addr state)
{
   return (Range){guest_pointer_at(state + ocaml_abi.version->state.young_start),
                  guest_pointer_at(state + ocaml_abi.version->state.young_end)};
}

UWord ocaml4_heap_words(Addr state)
{
   return guest_pointer_at(state + ocaml_abi.version->state.stat_heap_wsz);
}

Addr ocaml4_saved_registers(Addr state)
{
   return guest_pointer_at(state + ocaml_abi.version->state.gc_regs);
}

Range ocaml4_bytecode_stack(Addr state)
{
   return (Range){guest_pointer_at(state + ocaml_abi.version->state.extern_sp),
                  guest_pointer_at(state + ocaml_abi.version->state.stack_high)};
}

UWord ocaml5_running_fiber(Addr state)
{
   return guest_pointer_at(state + ocaml_abi.version->state.current_stack);
}
