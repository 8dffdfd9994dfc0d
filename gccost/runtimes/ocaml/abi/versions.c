// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/versions.h"

#include "engine/stacks/thread.h"
#include "engine/translate/ir.h"

#include "pub_tool_threadstate.h"

Layout ocaml_layout;

// OCaml 4 has one state, behind a variable. OCaml 5 has a thread-local pointer.
static Addr state_variable, state_thread_offset;

Addr ocaml_variable(const HChar* name)
{
   return binary_address_of(ocaml_layout.runtime, name);
}

const HChar* ocaml_layout_init(const Binary* runtime, const HChar* version)
{
   ocaml_layout.runtime = runtime;
   if (VG_STREQ(version, "4.13"))
      ocaml_layout = (Layout){runtime, False, False, 48, 56, 32};
   else if (VG_STREQ(version, "4.14"))
      ocaml_layout = (Layout){runtime, False, False, 48, 56, 40};
   else if (VG_STREQ(version, "5.3") || VG_STREQ(version, "5.4"))
      ocaml_layout = (Layout){runtime, True, False, 16, 24};
   else
      return "the layout of this version of OCaml is not known";
   ocaml_layout.has_frame_tables = True;
   ocaml_layout.is_native = ocaml_variable("caml_start_program") != 0;

   if (!ocaml_layout.is_5) {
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
   if (!ocaml_layout.is_5)
      return guest_pointer_at(state_variable);
   return tid == VG_INVALID_THREADID ? 0
                                     : guest_pointer_at(thread_pointer(tid) + state_thread_offset);
}

IRExpr* ocaml_emit_state(IRSB* block)
{
   if (!ocaml_layout.is_5)
      return ir_load(block, ir_word(state_variable));
   IRExpr* base = ir_register(block, OFFSET_THREAD_POINTER);
   return ir_load(block, ir_offset(block, base, state_thread_offset));
}

Range ocaml_minor_heap(Addr state)
{
   return (Range){guest_pointer_at(state + ocaml_layout.young_start),
                  guest_pointer_at(state + ocaml_layout.young_end)};
}

UWord ocaml4_heap_words(Addr state)
{
   return guest_pointer_at(state + 336);
}

Addr ocaml4_saved_registers(Addr state)
{
   return guest_pointer_at(state + 224);
}

Range ocaml4_bytecode_stack(Addr state)
{
   return (Range){guest_pointer_at(state + 160), guest_pointer_at(state + 144)};
}

UWord ocaml5_running_fiber(Addr state)
{
   return guest_pointer_at(state + 40);
}
