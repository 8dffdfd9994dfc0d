// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/stack_roots.h"

#include "arch/machine_code.h"
#include "engine/stacks/backtrace.h"
#include "engine/stacks/fiber.h"
#include "engine/stacks/thread.h"
#include "runtimes/ocaml/abi/descriptors.h"
#include "runtimes/ocaml/abi/machine.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/fibers.h"
#include "runtimes/ocaml/heap/bytecode_stacks.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/heap/promotion.h"
#include "runtimes/ocaml/heap/saved_registers.h"
#include "runtimes/ocaml/origin.h"

#include "pub_tool_threadstate.h"

// Two stack pointers that are further apart than this are on different stacks.
enum { LARGEST_FRAME = 1 << 24 };

static const StackVisitor* visitor;
static ThreadId safe_thread; // VG_INVALID_THREADID if there is none

static void visit_range(void (*visit)(Range), Range range)
{
   range.start = VG_ROUNDUP(range.start, sizeof(UWord));
   if (range.start < range.end && guest_is_readable(range.start, range.end - range.start))
      visit(range);
}

// For frames whose C pointers are leftovers, or are visited anyway.
static void visit_heap_values(Range range)
{
   for (Addr at = range.start; at + sizeof(UWord) <= range.end; at += sizeof(UWord))
      if (value_is_in_heap(*(const UWord*)at))
         visitor->maybe_values((Range){at, at + sizeof(UWord)});
}

// Of the interpreter's variables, only `env` is kept in its frame. The rest there is leftovers.
static void visit_closures(Range range)
{
   UWord header;
   for (Addr at = range.start; at + sizeof(UWord) <= range.end; at += sizeof(UWord))
      if (value_header(*(const UWord*)at, &header) &&
          (header_tag(header) == CLOSURE_TAG || header_tag(header) == INFIX_TAG))
         visit_heap_values((Range){at, at + sizeof(UWord)});
}

// CAMLparam and CAMLlocal each leave a struct caml__roots_block in the frame: {next, ntables,
// nitems, tables[5]}. It is known by its shape: at most five tables, each of which points into the
// same frame.
static void visit_local_roots(Range frame)
{
   for (const UWord* word = (const UWord*)frame.start; word + 4 <= (const UWord*)frame.end;
        word++) {
      UWord n_tables = word[1], size = word[2] * sizeof(UWord);
      for (UWord i = 0; i < n_tables && n_tables <= MAX_LOCAL_ROOT_TABLES; i++) {
         Addr table = (Addr)&word[3 + i] < frame.end ? word[3 + i] : 0;
         if (range_contains(frame, table) && size <= frame.end - table)
            visit_range(visit_heap_values, (Range){table, table + size});
      }
   }
}

// A call's return address describes the roots in the caller's part of the stack, from `low` up.
static Bool visit_described(ThreadId tid, const Segment* segment, UInt call_depth, Addr low)
{
   Descriptor descriptor;
   if (!ocaml_descriptor_at(ocaml_return_address(segment, call_depth - 1, low), &descriptor))
      return False;
   Addr saved = ocaml_registers_saved_at(tid, segment, call_depth);
   for (UInt n = 0; n < descriptor.n_live; n++) {
      UShort place = descriptor.live[n];
      visitor->value(
         guest_pointer_at(place % 2 == 0 ? low + place : saved + place / 2 * sizeof(UWord)));
   }
   // A register may also hold an unboxed nativeint.
   if (saved && call_depth <= segment_depth(segment) &&
       frame_at(segment, call_depth).edge->role == ROLE_ENTRY)
      visit_range(visitor->c_words,
                  (Range){saved, saved + SAVED_GENERAL_REGISTERS * sizeof(UWord)});
   return True;
}

static Bool is_users_c(const Function* function)
{
   return ocaml_origin(function) == ORIGIN_FOREIGN && !function->is_library;
}

static Bool is_runtimes(const Function* function)
{
   return !is_users_c(function) && ocaml_is_in_runtime(function);
}

// The frames of libc and the runtime hold leftover pointers, which would hide leaks. They are
// scanned only if the user's C called them, directly or not, since they may then have saved its
// registers. Of a frame of the runtime's, only the place for those is read.
static void visit_frame(FrameView frame, Addr low, Bool is_above_users_c)
{
   Range extent = {low, frame.sp};
   const Function* function = frame.edge->callee;
   if (frame.sp - low > LARGEST_FRAME)
      return; // it called onto another stack, and has nothing there
   if (ocaml_origin(function) == ORIGIN_OCAML || VG_STREQ(function->name, "main"))
      visit_range(visitor->c_words, extent);
   else if (is_above_users_c)
      visit_range(visitor->c_words, is_runtimes(function) ? saved_registers_in(extent) : extent);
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
         visit_range(origin == ORIGIN_INTERPRETER      ? visit_closures
                     : is_runtimes(frame.edge->callee) ? visit_heap_values
                                                       : visitor->maybe_values,
                     (Range){sp - (origin == ORIGIN_OCAML ? 0 : RED_ZONE), frame.sp});
   }
   // caml_call_gc may be half way through saving the registers, or loading them again.
   if (ocaml_abi.is_5 && ocaml_abi.is_native && frame.edge->role == ROLE_ENTRY) {
      Addr saved = ocaml5_saved_registers(registers);
      visit_range(visitor->maybe_values,
                  (Range){saved, saved + SAVED_GENERAL_REGISTERS * sizeof(UWord)});
   }
}

// The C functions that were running, down to the OCaml code that called them.
static void visit_interrupted_calls(const Segment* segment)
{
   Addr callee_sp = 0;
   Role called = ROLE_PROGRAM;
   FOR_EACH_FRAME (frame, segment) {
      Origin origin = ocaml_origin(frame.edge->callee);
      if (callee_sp && origin == ORIGIN_OCAML)
         return;
      if (callee_sp && frame.sp - callee_sp <= LARGEST_FRAME &&
          (origin != ORIGIN_INTERPRETER || ocaml_is_interpreters_helper(called)))
         visit_range(origin == ORIGIN_INTERPRETER ? visit_closures : visit_heap_values,
                     (Range){callee_sp, frame.sp});
      if (origin == ORIGIN_INTERPRETER)
         return;
      callee_sp = frame.sp;
      called = frame.edge->role;
   }
}

// The depth of the call by which the thread has entered the collector, or is shutting the runtime
// down, or else 0. Its callers have then registered all their values, and the collector's own
// frames are best left unread: the sweeper's point to what is dead. Growing the heap is no such
// call, and nor is the sweeping that OCaml 5 does as it allocates.
static UInt safe_point_in(const Segment* segment)
{
   UInt found = 0;
   FOR_EACH_FRAME (frame, segment) {
      Role role = frame.edge->role;
      if (ocaml_frees_heap(frame.edge))
         return frame.depth;
      if (!role_is_phase(role) && !role_is_phase(frame.edge->outer_role))
         break;
      Bool is_saving_registers = frame.depth == segment_depth(segment) &&
                                 ocaml_origin(frame.edge->spot->function) == ORIGIN_OCAML;
      if (role == ROLE_PROGRAM)
         break;
      if ((role == ROLE_ENTRY && !is_saving_registers) || role == ROLE_MINOR || role == ROLE_MARK ||
          role == ROLE_COMPACT)
         found = frame.depth;
   }
   return found;
}

// The part of the thread's stack that belongs to the frames from `depth` inward.
static Range frames_from(const Segment* segment, UInt depth, const Registers* registers)
{
   Addr sp = guest_stack_pointer(registers);
   while (depth <= segment_depth(segment) && frame_at(segment, depth).sp - sp > LARGEST_FRAME)
      depth++;
   return (Range){sp, depth <= segment_depth(segment) ? frame_at(segment, depth).sp : sp};
}

static void visit_callee_saved(const Registers* registers)
{
   for (UInt i = 0; i < N_CALLEE_SAVED_REGISTERS; i++) {
      UWord word = guest_callee_saved(registers, i);
      visitor->c_words((Range){(Addr)&word, (Addr)(&word + 1)});
   }
}

// Promoting a block of one field, such as `Some x`, overwrites `x` before storing it in the copy.
// Only the copier has it meanwhile: in its frame, or in a register that a callee may have saved.
// The collector's other frames have unwritten slots, which still point to what the program dropped.
static void visit_promoter(const Segment* segment, const Registers* registers)
{
   UInt copier = segment_depth(segment);
   while (copier > 0 && !ocaml_copies_blocks(frame_at(segment, copier).edge->callee))
      copier--;
   if (copier == 0)
      return;
   visit_heap_values(guest_general_registers(registers));
   Addr low = guest_stack_pointer(registers);
   for (UInt depth = segment_depth(segment); depth >= copier; depth--) {
      Range extent = {low, frame_at(segment, depth).sp};
      visit_range(visit_heap_values, depth == copier ? extent : saved_registers_in(extent));
      low = extent.end;
   }
}

static void notice_interpreter(ThreadId tid, const Segment* segment, const Registers* registers)
{
   Role called = ROLE_BARRIER; // if it is itself running, it has published no more than for that
   FOR_EACH_FRAME (frame, segment) {
      if (ocaml_origin(frame.edge->callee) == ORIGIN_INTERPRETER) {
         if (ocaml_is_interpreters_helper(called))
            ocaml_note_stopped_interpreter(tid, registers,
                                           frames_from(segment, frame.depth + 1, registers));
         return;
      }
      called = frame.edge->role;
   }
}

static void visit_segment(ThreadId tid, const Segment* segment, Bool is_top)
{
   enum { USUAL_FRAME = 32 * sizeof(UWord) };
   Bool is_above_users_c = False; // this frame is the user's C, or was called from it by C
   Registers registers;
   if (is_top)
      thread_registers(tid, &registers);
   // At a safe point, the innermost frame's call has just returned.
   Bool has_returned = is_top && tid == safe_thread;
   UInt depth = segment_depth(segment);
   UInt safe_point = has_returned ? depth + 1 : is_top ? safe_point_in(segment) : 0;
   if (segment_fiber(segment))
      visitor->fiber(segment_fiber(segment));
   for (UInt i = 1; i <= depth; i++) {
      FrameView frame = frame_at(segment, i);
      is_above_users_c |= is_users_c(frame.edge->callee);
      visitor->frame(i < depth ? frame_at(segment, i + 1).user_spot : frame.user_spot);
      if (i == depth ? !has_returned : frame_at(segment, i + 1).is_tail_call)
         continue;
      Addr low = i == depth ? guest_stack_pointer(&registers)
                            : frame_at(segment, i + 1).sp + PUSHED_BY_CALL;
      visit_frame(frame, low, is_above_users_c);
      // A primitive such as caml_make_vect has registered its values too.
      if ((!safe_point || i < safe_point) && !is_above_users_c && is_runtimes(frame.edge->callee) &&
          !role_is_phase(frame.edge->role) && frame.sp - low <= LARGEST_FRAME)
         visit_range(visit_local_roots, (Range){low, frame.sp});
      // By now, every register of any C code that called OCaml has been saved.
      Origin origin = ocaml_origin(frame.edge->callee);
      is_above_users_c &= origin != ORIGIN_OCAML && origin != ORIGIN_INTERPRETER;
      // A call that cannot collect has no descriptor, so the caller's frame is guessed at.
      if (origin == ORIGIN_OCAML && !visit_described(tid, segment, i + 1, low))
         visit_range(visitor->maybe_values, (Range){frame.sp - USUAL_FRAME, frame.sp});
   }
   if (is_top) {
      if (!safe_point) {
         if (!machine_code_has_yielded(&registers))
            visit_interrupted_calls(segment);
         visit_stopped_frame(&registers, frame_at(segment, depth), is_above_users_c);
         notice_interpreter(tid, segment, &registers);
      } else if (is_above_users_c) {
         visit_callee_saved(&registers);
         visit_frame(frame_at(segment, depth), guest_stack_pointer(&registers), True);
      }
      if (ocaml_is_promoting(tid))
         visit_promoter(segment, &registers);

      visit_range(visitor->maybe_values, ocaml_parked_stack(tid).contents);
      ocaml_visit_fibers(ocaml_parked_stack(tid).fiber, visitor);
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
      visitor->fiber(fiber);
      Range contents = ocaml_fiber_contents(fiber);
      if (ocaml_abi.is_native) {
         contents.start = contents.end - HANDLERS * sizeof(UWord);
         if (fiber_detached(fiber))
            visit_segment(VG_INVALID_THREADID, fiber_detached(fiber), False);
      }
      visit_range(visitor->maybe_values, contents);
   }
}

static void visit_running_stack(Addr state)
{
   if (ocaml_abi.is_5 && ocaml_abi.is_native) {
      ocaml_visit_fibers(ocaml5_running_fiber(state), visitor);
   } else if (ocaml_abi.is_5) {
      UWord fiber = ocaml5_running_fiber(state);
      visit_range(visitor->maybe_values, ocaml_running_bytecode_stack(state));
      visitor->fiber(fiber);
      ocaml_visit_fibers(ocaml_fiber_parent(fiber), visitor);
   } else if (!ocaml_abi.is_native) {
      visit_range(visitor->maybe_values, ocaml_running_bytecode_stack(state));
   }
}

void ocaml_visit_stacks(const StackVisitor* new_visitor, Bool is_at_safe_point)
{
   visitor = new_visitor;
   safe_thread = is_at_safe_point ? thread_running() : VG_INVALID_THREADID;
   ocaml_forget_stopped_interpreters();
   threads_visit_segments(visit_segment);
   visitor->frame(NULL);
   FOR_EACH (Domain*, domain, ocaml_domains())
      if (!(*domain)->has_ended)
         visit_running_stack((*domain)->state);
}

void ocaml_stack_roots_init(void)
{
   ocaml_saved_registers_init();
   ocaml_bytecode_stacks_init();
   ocaml_promotion_init();
}
