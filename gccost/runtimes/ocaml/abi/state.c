// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/state.h"

#include "arch/platform.h"
#include "base/per_thread.h"
#include "engine/stacks/thread.h"
#include "engine/translate/ir.h"
#include "runtimes/ocaml/abi/versions.h"

static enum { IN_VARIABLE, BY_THREAD_POINTER, IN_LIBRARYS_BLOCK } place;
static Addr variable;
static UWord offset; // from the thread pointer, or from the start of the library's block

// A library's thread-local variables are in a block for each thread, wherever the dynamic linker
// put it. glibc lists a thread's blocks in its "dynamic thread vector", to which a word at
// the thread pointer leads. Entry N starts with the address of the block of module N, or with -1
// until the thread has used it. Entry -1 has their number.
enum { VECTOR_ENTRY = 16, MOST_MODULES = 4096 };
static UWord module; // the runtime's, or 0 until it has made its first domain

static const Addr no_state;
static Addr running_cell = (Addr)&no_state; // the running thread's caml_state

static Addr cell_in(Addr vector, UWord index)
{
   Addr block = guest_pointer_at(vector + index * VECTOR_ENTRY);
   return block && block != ~(Addr)0 && guest_is_readable(block + offset, sizeof(Addr))
             ? block + offset
             : 0;
}

static Bool is_state(Addr state)
{
   Range heap = ocaml_minor_heap(state);
   Addr young_ptr = guest_pointer_at(state + STATE_YOUNG_PTR);
   return heap.start < young_ptr && young_ptr <= heap.end && VG_IS_PAGE_ALIGNED(heap.start) &&
          VG_IS_PAGE_ALIGNED(heap.end) && guest_is_readable(heap.start, heap.end - heap.start);
}

// The linker keeps the module's number to itself, so the runtime's block is known by its contents.
static Addr librarys_cell(ThreadId tid)
{
   Addr vector = guest_pointer_at(thread_pointer(tid) + THREAD_VECTOR_OFFSET);
   UWord count = VG_MIN(guest_pointer_at(vector - VECTOR_ENTRY), MOST_MODULES);
   for (UWord index = 1; !module && index <= count; index++)
      if (is_state(guest_pointer_at(cell_in(vector, index))))
         module = index;
   Addr cell = module && module <= count ? cell_in(vector, module) : 0;
   if (tid == thread_running())
      running_cell = cell ? cell : (Addr)&no_state;
   return cell;
}

Addr ocaml_state_of(ThreadId tid)
{
   if (place == IN_VARIABLE)
      return guest_pointer_at(variable);
   if (tid == VG_INVALID_THREADID)
      return 0;
   return guest_pointer_at(place == BY_THREAD_POINTER ? thread_pointer(tid) + offset
                                                      : librarys_cell(tid));
}

IRExpr* ocaml_emit_state(IRSB* block)
{
   if (place == IN_VARIABLE)
      return ir_load(block, ir_word(variable));
   if (place == IN_LIBRARYS_BLOCK)
      return ir_load(block, ir_load(block, ir_pointer(&running_cell)));
   return ir_load(block, ir_offset(block, ir_register(block, OFFSET_THREAD_POINTER), offset));
}

void ocaml_state_init(void)
{
   const ElfImage* image = &ocaml_abi.runtime->image;
   if (!ocaml_abi.is_5) {
      variable = ocaml_variable("Caml_state");
      return;
   }
   // A static executable that is position-independent has only its entry point to show what it is.
   Bool is_executable = image->is_executable || ocaml_variable("_start");
   place = is_executable ? BY_THREAD_POINTER : IN_LIBRARYS_BLOCK;
   FOR_EACH (const Symbol, symbol, image->thread_locals)
      if (text_equals(symbol->name, "caml_state"))
         offset = symbol->address + (is_executable ? image->thread_locals_offset : 0);
}
