// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/mlton/tracing.h"

#include "engine/stacks/backtrace.h"
#include "engine/stacks/thread.h"
#include "heap/walker.h"
#include "runtimes/mlton/layout.h"

enum { ALIGNMENT = 4 };

static XArray* held; // UWord: what the last trace found
static Range heap;
static Bool has_shut_down, is_complete;
static Bool is_for_survey; // ML has stopped with its stack saved, and plain words are not wanted
static const TraceVisitor* c_visitor;

static void hold(UWord word)
{
   enum { LOWEST_MAPPING = 1 << 16 };
   if (!is_for_survey && word >= LOWEST_MAPPING && word >> 47 == 0 &&
       VG_(am_is_valid_for_client)(word, 1, 0))
      VG_(addToXA)(held, &word);
}

// With `-align 4`, a word may start in the middle of another.
static void hold_words(Addr start, SizeT size)
{
   for (Addr at = start; !is_for_survey && at + sizeof(UWord) <= start + size; at += ALIGNMENT)
      hold(*(const UWord*)at);
}

// A number that is taken for a pointer must not use up the mark of an object 4 bytes from it.
static Bool is_object(UWord pointer)
{
   MltonShape shape;
   return mlton_shape_of(pointer, &shape);
}

// An odd word is a small IntInf or a constructor, and the first could be a pointer's value.
static void follow(UWord pointer)
{
   if (pointer % ALIGNMENT != 0 || pointer == 0)
      hold(pointer >> 1);
   else if (is_object(pointer))
      walker_reach(pointer);
}

// For memory that has no description.
static void follow_possible(Range range)
{
   if (!guest_is_readable(range.start, range.end - range.start))
      return;
   hold_words(range.start, range.end - range.start);
   for (Addr at = range.start; at + sizeof(UWord) <= range.end; at += ALIGNMENT)
      if (range_contains(heap, *(const UWord*)at))
         follow(*(const UWord*)at);
}

static void label_frame(Addr return_address)
{
   static Placement last;
   if (!range_contains(last.range, return_address))
      last = function_at(return_address);
   walker_label_roots((RootLabel){ROOT_STACK, code_whole_spot(last.function)});
}

// A frame ends just after its last live slot.
static void scan_frames(Addr bottom, Addr top)
{
   hold_words(bottom, top - bottom);
   for (MltonFrame frame; mlton_frame_below(top, bottom, &frame); top = frame.bottom) {
      if (is_for_survey && mlton_layout.is_native && frame.n_pointers > 0)
         label_frame(frame.return_address);
      for (UInt i = 0; i < frame.n_pointers; i++)
         follow(mlton_word_at(frame.bottom + frame.pointers[i]));
   }
   follow_possible((Range){bottom, top});
}

// Until it shuts down, the running thread may be anywhere, with its stack's top in a register.
static void scan_stack(Addr object)
{
   MltonStack extent;
   if (!mlton_stack_at(object, &extent))
      return;
   Addr top = mlton_saved_stack_top();
   if (object != mlton_running_stack())
      scan_frames(extent.bottom, extent.used_end);
   else if (is_for_survey)
      return; // its frames are roots
   else if (has_shut_down && top >= extent.bottom && top <= extent.reserved_end)
      scan_frames(extent.bottom, top);
   else
      follow_possible((Range){extent.bottom, extent.reserved_end});
}

static void scan_object(Addr object)
{
   MltonShape shape;
   if (!mlton_shape_of(object, &shape) || shape.tag == MLTON_WEAK)
      return;
   if (shape.tag == MLTON_STACK) {
      scan_stack(object);
   } else if (shape.n_pointers == 0) {
      hold_words(object, shape.n_elements * shape.plain_bytes);
   } else {
      for (UWord element = 0; element < shape.n_elements; element++) {
         hold_words(object, shape.plain_bytes);
         object += shape.plain_bytes;
         for (UWord i = 0; i < shape.n_pointers; i++, object += sizeof(Addr))
            follow(*(const UWord*)object);
      }
   }
}

// A thread's own stack, from its innermost frame out to this one.
static Range c_stack_from(FrameView frame, const Registers* registers)
{
   Addr low = VG_ROUNDDN(guest_stack_pointer(registers) - RED_ZONE, sizeof(Addr));
   return low < frame.sp && guest_is_readable(low, frame.sp - low) ? (Range){low, frame.sp}
                                                                   : (Range){0};
}

// ML values are in registers, and in the frames of chunks and of whatever those have called.
static void follow_machine_stack(ThreadId tid, const Segment* segment, Bool is_top)
{
   Registers registers;
   thread_registers(tid, &registers);
   is_complete &= !role_is_phase(segment_role(segment));
   Range general = guest_general_registers(&registers);
   for (const UWord* word = (const UWord*)general.start; word < (const UWord*)general.end; word++) {
      hold(*word);
      if (range_contains(heap, *word))
         follow(*word);
   }
   for (UInt i = 1; i <= segment_depth(segment); i++) {
      Range frames = c_stack_from(frame_at(segment, i), &registers);
      if (frames.end) {
         follow_possible(frames);
         return;
      }
   }
}

static void visit_scratch_variables(void (*visit)(const Symbol* variable))
{
   static const HChar* const names[] = {
      "localCPointer", "localWord64", "localInt64",        "localObjptr",        "spill",
      "cReturnTemp",   "raTemp1",     "applyFFTempRegArg", "applyFFTempStackArg"};
   for (UInt i = 0; mlton_layout.is_native && i < COUNT_OF(names); i++) {
      const Symbol* variable = binary_find_symbol(mlton_layout.runtime, names[i]);
      if (variable)
         visit(variable);
   }
}

static void follow_variable(const Symbol* variable)
{
   if (variable)
      follow_possible(mlton_variable(variable));
}

static void retire_variable(const Symbol* variable)
{
   binary_retire_variable(mlton_layout.runtime, variable);
}

static void follow_globals_and_threads(void)
{
   heap = mlton_heap();
   walker_label_roots((RootLabel){ROOT_GLOBAL});
   follow_variable(binary_find_symbol(mlton_layout.runtime, "globalObjptr"));
   follow_variable(binary_find_symbol(mlton_layout.runtime, "staticHeapR"));
   follow_variable(binary_find_symbol(mlton_layout.runtime, "staticHeapM"));
   walker_label_roots((RootLabel){ROOT_OTHER});
   for (UInt i = 0; i < MLTON_THREAD_ROOTS; i++)
      follow(mlton_word_at(mlton_variable(mlton_layout.state).start + mlton_layout.threads[i]));
}

static Bool follow_roots(void)
{
   is_for_survey = False;
   follow_globals_and_threads();
   is_complete = heap.end != 0;
   if (!has_shut_down) {
      visit_scratch_variables(follow_variable);
      threads_visit_segments(follow_machine_stack);
   }
   return is_complete;
}

static Bool follow_exact_roots(void)
{
   MltonStack extent;
   Addr top = mlton_saved_stack_top();
   if (!mlton_stack_at(mlton_running_stack(), &extent) || top < extent.bottom ||
       top > extent.reserved_end)
      return False;
   is_for_survey = True;
   follow_globals_and_threads();
   walker_label_roots((RootLabel){ROOT_STACK});
   scan_frames(extent.bottom, top);
   return True;
}

const HeapGraph mlton_stopped_graph = {follow_exact_roots, scan_object};

static void trace_heap(void)
{
   static const HeapGraph graph = {follow_roots, scan_object};
   walker_walk(&graph, False);
}

static void forget_held(void)
{
   if (held)
      VG_(deleteXA)(held);
   held = NEW_ARRAY(UWord);
}

void mlton_trace_before_shutdown(Bool is_needed)
{
   has_shut_down = is_complete = True;
   forget_held();
   if (is_needed)
      trace_heap();
   visit_scratch_variables(retire_variable);
}

// Once ML has stopped, only the user's C holds anything: a stub, a thread of its own, or the
// program that uses ML as a library.
static void visit_users_c(ThreadId tid, const Segment* segment, Bool is_top)
{
   Bool is_host = tid != 1 || !binary_find_symbol(mlton_layout.runtime, "MLton_main");
   Registers registers;
   thread_registers(tid, &registers);
   for (UInt i = 1; i <= segment_depth(segment); i++) {
      const Edge* edge = frame_at(segment, i).edge;
      if (edge->role == ROLE_FOREIGN || (is_host && !edge->callee->is_library && i > 1)) {
         c_visitor->words(c_stack_from(frame_at(segment, i), &registers));
         c_visitor->words(guest_general_registers(&registers));
         return;
      }
   }
}

Bool mlton_trace(const TraceVisitor* visitor)
{
   c_visitor = visitor;
   if (has_shut_down) {
      threads_visit_segments(visit_users_c);
   } else {
      forget_held();
      trace_heap();
   }
   Addr words = (Addr)array_begin(held);
   visitor->words((Range){words, words + VG_(sizeXA)(held) * sizeof(UWord)});
   return is_complete;
}
