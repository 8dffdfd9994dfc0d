// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/thread.h"

#include "arch/host_code.h"
#include "base/observers.h"
#include "base/per_thread.h"
#include "engine/costs/meter.h"
#include "engine/costs/partition.h"
#include "engine/stacks/fiber.h"
#include "engine/stacks/frames.h"
#include "engine/stacks/turns.h"

#include "pub_tool_machine.h"
#include "pub_tool_tooliface.h"

typedef struct Strand {
   struct Strand* interrupted; // NULL unless this is a signal handler
   Segment* chain;             // while suspended
   Bool has_begun;
   Addr first_sp;
   Addr stopped_at; // by a signal
   Range own_stack, signal_stack;
} Strand;

typedef struct {
   Bool is_exiting;   // by its own system call
   Registers* killed; // its registers, if the end of the process stopped it
} Ending;

static Strand** strands; // by thread: the innermost
static Ending* endings;  // by thread
static OBSERVERS(ThreadId tid) observers;
static OBSERVERS(ULong scheduler_blocks) timeslice_observers;

UInt thread_handler_depth(void)
{
   UInt depth = 0;
   for (const Strand* strand = strands[stack.thread]; strand && strand->interrupted;
        strand = strand->interrupted)
      depth++;
   return depth;
}

ThreadId threads_suspend(void)
{
   ThreadId suspended = stack.thread;
   if (stack.thread != VG_INVALID_THREADID)
      strands[stack.thread]->chain = stack_suspend();
   stack.thread = VG_INVALID_THREADID;
   return suspended;
}

void threads_resume(ThreadId tid)
{
   if (tid == stack.thread || tid == VG_INVALID_THREADID)
      return;
   threads_suspend();
   stack.thread = tid;
   meter_switch(tid);
   if (partition_is_on)
      partition_select(tid);
   stack.own_stack = strands[tid]->own_stack;
   stack.signal_stack = strands[tid]->signal_stack;
   stack_resume(strands[tid]->chain);
   NOTIFY(observers, tid);
}

static void push_strand(ThreadId tid)
{
   threads_suspend();
   Strand* strand = NEW(Strand);
   strand->interrupted = strands[tid];
   strand->chain = segment_new();
   strands[tid] = strand;
}

static void pop_strand(ThreadId tid)
{
   threads_resume(tid);
   while (stack.segment) {
      frames_unwind_segment();
      fiber_free_segment(stack_detach());
   }
   Strand* strand = strands[tid];
   strands[tid] = strand->interrupted;
   VG_(free)(strand);
   stack.thread = VG_INVALID_THREADID;
}

static void arrive(ThreadId tid)
{
   threads_resume(tid);
   Registers registers;
   thread_registers(tid, &registers);
   frames_arrive(&registers);
}

static void begin(ThreadId tid, Strand* strand)
{
   Addr highest = VG_(thread_get_stack_max)(tid), alternate = VG_(thread_get_altstack_min)(tid);
   strand->has_begun = True;
   strand->first_sp = VG_(get_SP)(tid);
   strand->own_stack = (Range){highest + 1 - VG_(thread_get_stack_size)(tid), highest + 1};
   if (strand->interrupted)
      strand->signal_stack = (Range){alternate, alternate + VG_(thread_get_altstack_size)(tid)};
   arrive(tid);
}

static void on_stop(ThreadId tid, ULong blocks_run)
{
   guest_set_running(False);
   turns_on_stop(tid);
}

static void on_run(ThreadId tid, ULong blocks_done)
{
   NOTIFY(timeslice_observers, blocks_done);
   guest_set_running(True);
   if (!strands[tid])
      push_strand(tid);
   if (strands[tid]->has_begun)
      threads_resume(tid);
   else
      begin(tid, strands[tid]);
}

static void forget(ThreadId tid)
{
   while (strands[tid])
      pop_strand(tid);
   VG_(free)(endings[tid].killed);
   endings[tid] = (Ending){False};
}

void thread_registers(ThreadId tid, Registers* registers)
{
   if (endings[tid].killed)
      *registers = *endings[tid].killed;
   else
      VG_(get_shadow_regs_area)(tid, (UChar*)registers, 0, 0, sizeof *registers);
}

Addr thread_pointer(ThreadId tid)
{
   Addr pointer;
   if (endings[tid].killed)
      return guest_thread_pointer(endings[tid].killed);

   VG_(get_shadow_regs_area)(tid, (UChar*)&pointer, 0, OFFSET_THREAD_POINTER, sizeof pointer);
   return pointer;
}

void thread_set_own_stack(Range range)
{
   stack.own_stack = strands[stack.thread]->own_stack = range;
}

void thread_will_exit(ThreadId tid)
{
   endings[tid].is_exiting = True;
}

// A thread that ends with the process keeps its frames, since they hold roots.
static void on_thread_exit(ThreadId tid)
{
   turns_remove_thread(tid);
   if (endings[tid].is_exiting || !strands[tid]) {
      forget(tid);
   } else {
      Registers* registers = NEW(Registers);
      thread_registers(tid, registers);
      endings[tid].killed = registers;
   }
}

static void on_signal(ThreadId tid, Int number, Bool on_signal_stack)
{
   host_code_before_signal();
   if (!strands[tid])
      push_strand(tid);
   strands[tid]->stopped_at = VG_(get_IP)(tid);
   push_strand(tid);
}

// A handler may have its thread go on elsewhere, as to raise an exception when the stack overflows.
static void on_signal_return(ThreadId tid, Int number)
{
   if (!strands[tid] || !strands[tid]->interrupted)
      return;
   pop_strand(tid);
   if (strands[tid]->has_begun && strands[tid]->stopped_at != VG_(get_IP)(tid))
      arrive(tid);
}

// A handler that returns properly goes no further than to pop its return address.
static Bool has_left(const Strand* handler, Addr sp)
{
   Addr first = handler->first_sp;
   if (range_contains(handler->signal_stack, first))
      return !range_contains(handler->signal_stack, sp) || sp > first + PUSHED_BY_CALL;
   if (range_contains(handler->own_stack, first) != range_contains(handler->own_stack, sp))
      return True;
   return sp > first + PUSHED_BY_CALL;
}

Bool thread_leave_abandoned_handlers(Addr sp)
{
   ThreadId tid = stack.thread;
   Bool any = False;
   while (strands[tid]->interrupted && has_left(strands[tid], sp)) {
      pop_strand(tid);
      any = True;
   }
   threads_resume(tid);
   return any;
}

void threads_observe(ThreadObserver observer)
{
   OBSERVE(observers, observer);
}

void threads_observe_timeslices(TimesliceObserver observer)
{
   OBSERVE(timeslice_observers, observer);
}

void threads_visit_segments(void (*visit)(ThreadId tid, const Segment* segment, Bool is_top))
{
   ThreadId suspended = threads_suspend();
   FOR_EACH_THREAD (tid)
      for (const Strand* strand = strands[tid]; strand; strand = strand->interrupted)
         for (const Segment* segment = strand->chain; segment; segment = segment->below)
            visit(tid, segment, !segment->below);
   threads_resume(suspended);
}

void threads_keep_only(ThreadId survivor)
{
   FOR_EACH_THREAD (tid)
      if (tid != survivor) {
         turns_remove_thread(tid);
         forget(tid);
      }
}

void threads_init(void)
{
   strands = NEW_PER_THREAD(Strand*);
   endings = NEW_PER_THREAD(Ending);
   meter_init();
   VG_(track_start_client_code)(on_run);
   VG_(track_stop_client_code)(on_stop);
   VG_(track_pre_thread_ll_create)(turns_add_thread);
   VG_(track_pre_thread_first_insn)(turns_wait);
   VG_(track_pre_thread_ll_exit)(on_thread_exit);
   VG_(track_pre_deliver_signal)(on_signal);
   VG_(track_post_deliver_signal)(on_signal_return);
}
