// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/stack_roots.h"

#include "arch/machine_code.h"
#include "base/per_thread.h"
#include "engine/stacks/backtrace.h"
#include "engine/stacks/fiber.h"
#include "engine/stacks/thread.h"
#include "runtimes/ocaml/abi/amd64.h"
#include "runtimes/ocaml/abi/descriptors.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/fibers.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/origin.h"

enum { LARGEST_FRAME = 1 << 24 };

// Registers that caml_call_gc has saved for a frame that is still open.
typedef struct {
   Addr registers;
   const Segment* segment;
   UInt depth; // of caml_garbage_collection
} SavedRegisters;

typedef struct {
   XArray* saved; // SavedRegisters
   // A bytecode thread's stack while another thread has the runtime.
   Range parked_stack;
   UWord parked_fiber;
} ThreadRoots;

static ThreadRoots* threads;
static const StackVisitor* visitor;
static Bool is_complete;

static void visit_range(void (*visit)(Range), Range range)
{
   range.start = VG_ROUNDUP(range.start, sizeof(UWord));
   if (range.start < range.end && guest_is_readable(range.start, range.end - range.start))
      visit(range);
}

// CAMLparam and CAMLlocal each leave a struct caml__roots_block in the frame: {next, ntables,
// nitems, tables[5]}. It is known by its shape: at most five tables, each of which points into the
// same frame.
void ocaml_visit_local_roots(Range frame, void (*visit)(Range values))
{
   enum { MAX_TABLES = 5 };
   for (const UWord* word = (const UWord*)frame.start; word + 4 <= (const UWord*)frame.end;
        word++) {
      UWord n_tables = word[1], size = word[2] * sizeof(UWord);
      for (UWord i = 0; i < n_tables && n_tables <= MAX_TABLES; i++) {
         Addr table = (Addr)&word[3 + i] < frame.end ? word[3 + i] : 0;
         if (range_contains(frame, table) && size <= frame.end - table)
            visit_range(visit, (Range){table, table + size});
      }
   }
}

static void visit_local_roots(Range frame)
{
   ocaml_visit_local_roots(frame, visitor->maybe_values);
}

static Addr registers_saved_at(ThreadId tid, const Segment* segment, UInt call_depth)
{
   if (threads[tid].saved)
      FOR_EACH (const SavedRegisters, entry, threads[tid].saved)
         if (entry->segment == segment && entry->depth > call_depth)
            return entry->registers;
   return 0;
}

// A call's return address describes the roots in the caller's part of the stack.
static Bool visit_described(ThreadId tid, const Segment* segment, UInt call_depth)
{
   Addr sp = frame_at(segment, call_depth).sp;
   Descriptor descriptor;
   if (!ocaml_descriptor_at(guest_pointer_at(sp), &descriptor))
      return False;
   for (UInt n = 0; n < descriptor.n_live; n++) {
      UShort place = descriptor.live[n];
      visitor->value(guest_pointer_at(place % 2 == 0
                                         ? sp + sizeof(Addr) + place
                                         : registers_saved_at(tid, segment, call_depth) +
                                              place / 2 * sizeof(UWord)));
   }
   return True;
}

static Bool is_users_c(const Function* function)
{
   return ocaml_origin(function) == ORIGIN_FOREIGN && !function->is_library;
}

// The frames of libc and the runtime hold leftover pointers, which would hide leaks. They are
// scanned only if the user's C called them, directly or not, since they may then have saved its
// registers.
static void visit_frame(FrameView frame, Addr low, Bool is_above_users_c)
{
   Range extent = {low, frame.sp};
   const Function* function = frame.edge->callee;
   if (frame.sp - low > LARGEST_FRAME)
      return; // it called onto another stack, and has nothing there
   if (is_above_users_c || ocaml_origin(function) == ORIGIN_OCAML ||
       VG_STREQ(function->name, "main"))
      visit_range(visitor->c_words, extent);
   if (is_above_users_c)
      visit_range(visit_local_roots, extent);
}

// A thread that was interrupted may hold a value anywhere.
static void visit_stopped_frame(const Registers* registers, FrameView frame, Bool is_above_users_c)
{
   Range general = guest_general_registers(registers);
   Range vector = guest_vector_registers(registers);
   Origin origin = ocaml_origin(frame.edge->callee);
   Addr sp = guest_stack_pointer(registers);
   visit_frame(frame, sp - (is_above_users_c ? RED_ZONE : 0), is_above_users_c);
   if (is_above_users_c)
      visitor->c_words(general);
   if (origin == ORIGIN_OCAML || !machine_code_has_yielded(registers)) {
      visitor->maybe_values(general);
      visitor->maybe_values(vector);
      if (frame.sp - sp <= LARGEST_FRAME)
         visit_range(visitor->maybe_values,
                     (Range){sp - (origin == ORIGIN_OCAML ? 0 : RED_ZONE), frame.sp});
   }
   is_complete &= origin != ORIGIN_INTERPRETER;
}

// The C functions that were running, down to the OCaml code that called them.
static void visit_interrupted_calls(const Segment* segment)
{
   Addr callee_sp = 0;
   FOR_EACH_FRAME (frame, segment) {
      if (callee_sp && ocaml_origin(frame.edge->callee) == ORIGIN_OCAML)
         return;
      if (callee_sp && frame.sp - callee_sp <= LARGEST_FRAME)
         visit_range(visitor->maybe_values, (Range){callee_sp, frame.sp});
      callee_sp = frame.sp;
   }
}

static void visit_segment(ThreadId tid, const Segment* segment, Bool is_top)
{
   Bool is_above_users_c = False;
   UInt depth = segment_depth(segment);
   for (UInt i = 1; i <= depth; i++) {
      FrameView frame = frame_at(segment, i);
      is_above_users_c |= is_users_c(frame.edge->callee);
      if (i == depth || frame_at(segment, i + 1).is_tail_call)
         continue;
      visit_frame(frame, frame_at(segment, i + 1).sp + sizeof(Addr), is_above_users_c);
      // A call that cannot collect has no descriptor.
      if (ocaml_origin(frame.edge->callee) == ORIGIN_OCAML && !visit_described(tid, segment, i + 1))
         visit_range(visitor->maybe_values, (Range){frame.sp - 32 * sizeof(UWord), frame.sp});
   }
   if (is_top) {
      Registers registers;
      thread_registers(tid, &registers);
      if (!machine_code_has_yielded(&registers))
         visit_interrupted_calls(segment);
      visit_stopped_frame(&registers, frame_at(segment, depth), is_above_users_c);
      is_complete &= !role_is_phase(segment_role(segment));
      visit_range(visitor->maybe_values, threads[tid].parked_stack);
      ocaml_visit_fibers(threads[tid].parked_fiber, visitor);
   }
}

// A freed fiber's `parent` may lead round in a circle. Noting the 1st, 2nd, 4th, 8th... fiber finds
// that, since the walk then comes back to the one noted last.
void ocaml_visit_fibers(UWord fiber, const StackVisitor* new_visitor)
{
   enum { HANDLERS = 3 };
   visitor = new_visitor;
   UWord noted = 0;
   for (UWord n = 1; fiber && fiber != noted; n++, fiber = ocaml_fiber_parent(fiber)) {
      if ((n & (n - 1)) == 0)
         noted = fiber;
      Range contents = ocaml_fiber_contents(fiber);
      if (ocaml_abi.is_native) {
         contents.start = contents.end - HANDLERS * sizeof(UWord);
         if (fiber_detached(fiber))
            visit_segment(VG_INVALID_THREADID, fiber_detached(fiber), False);
      }
      visit_range(visitor->maybe_values, contents);
   }
}

Bool ocaml_visit_stacks(const StackVisitor* new_visitor)
{
   visitor = new_visitor;
   is_complete = True;
   threads_visit_segments(visit_segment);
   FOR_EACH (Domain*, domain, ocaml_domains()) {
      if ((*domain)->has_ended)
         continue;
      if (ocaml_abi.is_5)
         ocaml_visit_fibers(ocaml5_running_fiber((*domain)->state), visitor);
      else if (!ocaml_abi.is_native)
         visit_range(visitor->maybe_values, ocaml4_bytecode_stack((*domain)->state));
   }
   return is_complete;
}

static void on_collection_entry(const Edge* edge, const Registers* registers, const void* data)
{
   ThreadRoots* thread = &threads[thread_running()];
   if (!thread->saved)
      thread->saved = NEW_ARRAY(SavedRegisters);
   Addr place = ocaml_abi.is_5 ? ocaml5_saved_registers(registers)
                               : ocaml4_saved_registers(running_domain->state);
   VG_(addToXA)
   (thread->saved, &(SavedRegisters){place, segment_running(), frame_innermost().depth});
}

static void on_collection_return(const Edge* edge, const Registers* registers, const void* data)
{
   VG_(dropTailXA)(threads[thread_running()].saved, 1);
}

static void on_park(const Edge* edge, const Registers* registers, const void* data)
{
   ThreadRoots* thread = &threads[thread_running()];
   if (ocaml_abi.is_5)
      thread->parked_fiber = ocaml5_running_fiber(running_domain->state);
   else
      thread->parked_stack = ocaml4_bytecode_stack(running_domain->state);
}

static void on_unpark(const Edge* edge, const Registers* registers, const void* data)
{
   threads[thread_running()].parked_fiber = 0;
   threads[thread_running()].parked_stack = (Range){0};
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook collection = {"saved registers", HOOK_STATE, on_collection_entry,
                                   on_collection_return};
   static const Hook park = {"park stack", HOOK_STATE, on_park, NULL};
   static const Hook unpark = {"unpark stack", HOOK_STATE, NULL, on_unpark};
   static const Hook yield = {"park stack", HOOK_STATE, on_park, on_unpark};
   static const HChar* const yielding[] = {"caml_process_external_interrupt", NULL};
   if (!edge->is_entry)
      return;
   if (ocaml_runtime_function_is(edge->callee, "caml_garbage_collection"))
      edge_add_hook(edge, &collection, NULL);
   if (ocaml_abi.is_native)
      return;
   if (ocaml_api_has(edge->callee, API_RELEASES_LOCK))
      edge_add_hook(edge, &park, NULL);
   else if (ocaml_api_has(edge->callee, API_ACQUIRES_LOCK))
      edge_add_hook(edge, &unpark, NULL);
   else if (ocaml_runtime_function_among(edge->callee, yielding) ||
            VG_STREQ(edge->callee->name, "caml_thread_yield"))
      edge_add_hook(edge, &yield, NULL);
}

void ocaml_stack_roots_init(void)
{
   threads = NEW_PER_THREAD(ThreadRoots);
   edges_observe(STAGE_READ, on_edge);
}
