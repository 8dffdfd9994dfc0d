// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/turns.h"

#include "base/core.h"
#include "base/per_thread.h"
#include "engine/costs/meter.h"
#include "engine/translate/ir.h"

#include "pub_tool_vkiscnums.h"

enum {
   // How often threads look when all of them spin, as for one that is in a system call.
   IDLE_NS = 2000000,
   // How long the first in the queue may stay in the kernel, in case it was not woken after all.
   PATIENCE_NS = 100000000,
   // A turn with fewer instructions, from a spin back to the same spin, has only looked.
   LONGEST_LOOK = 400,
   // The end of a timeslice ends no turn that is shorter. Timeslices run on from turn to turn, so
   // one could end within a handshake in one run and just after it in the next.
   SHORTEST_TURN = 100000,
   // A thread is starving once so many turns in a row have each ended in a futex this soon.
   MOST_FRUITLESS = 256,
   LONGEST_FRUITLESS = 1000,
   // In place of a futex's address, for the threads that have given way.
   PROGRESS = 1,
};

typedef struct {
   Addr awaited;    // what it sleeps for, while it is among the sleepers
   Bool is_away;    // in a system call that may take any time
   Bool is_present; // in wait_for_turn
   UInt n_fruitless;
   UInt bell; // it sleeps there until this changes
} Thread;

static Thread* threads;  // NULL until turns begin
static XArray* queue;    // ThreadId. The first has the turn
static XArray* sleepers; // ThreadId, in the order that they fell asleep
static ULong n_events;

// Of the turn in progress.
static UWord has_failed;
static UWord has_hinted; // at a spin where it does not give way
static Addr spinning_at; // where it ends by giving way, or 0
static Addr woke_at;     // where it began, if its thread had given way
static ULong turn_began; // by counters_clock

static ThreadId thread_at(const XArray* list, Word index)
{
   return index < VG_(sizeXA)(list) ? *(ThreadId*)VG_(indexXA)(list, index) : VG_INVALID_THREADID;
}

static Word index_in(const XArray* list, ThreadId tid)
{
   Word index = VG_(sizeXA)(list) - 1;
   while (index >= 0 && thread_at(list, index) != tid)
      index--;
   return index;
}

static void remove_from(XArray* list, ThreadId tid)
{
   Word index = index_in(list, tid);
   if (index >= 0)
      VG_(removeIndexXA)(list, index);
}

static void ring(ThreadId tid)
{
   if (threads[tid].is_present) {
      threads[tid].bell++;
      core_wake(&threads[tid].bell);
   }
}

static void enqueue(ThreadId tid)
{
   remove_from(sleepers, tid);
   if (index_in(queue, tid) < 0)
      VG_(addToXA)(queue, &tid);
}

// The kernel too wakes those first that have waited longest.
static void wake(Addr awaited, UInt count)
{
   for (Word i = 0; count > 0 && i < VG_(sizeXA)(sleepers);) {
      if (threads[thread_at(sleepers, i)].awaited == awaited) {
         enqueue(thread_at(sleepers, i));
         count--;
      } else {
         i++;
      }
   }
}

// `awaited` is 0 unless the thread falls asleep.
static void end_turn(ThreadId tid, Bool has_progressed, Addr awaited)
{
   remove_from(queue, tid);
   remove_from(sleepers, tid);
   if (has_progressed)
      wake(PROGRESS, ~0U);
   threads[tid].awaited = awaited;
   if (awaited)
      VG_(addToXA)(sleepers, &tid);
   n_events++;
   has_hinted = woke_at = 0;
   turn_began = counters_clock();
   ring(thread_at(queue, 0));
}

static void wait_for_turn(ThreadId tid)
{
   Thread* thread = &threads[tid];
   Bool is_overdue = False;
   for (;;) {
      if (thread->awaited != PROGRESS || index_in(sleepers, tid) < 0)
         enqueue(tid);
      ThreadId first = thread_at(queue, 0);
      if (first == tid)
         break;
      if (first ? threads[first].is_away || (is_overdue && !threads[first].is_present)
                : is_overdue) {
         end_turn(first, True, 0);
         is_overdue = False;
         continue;
      }
      ULong seen = n_events;
      thread->is_present = True;
      is_overdue = !core_sleep(tid, &thread->bell, first ? PATIENCE_NS : IDLE_NS);
      is_overdue &= n_events == seen;
      thread->is_present = False;
   }
   n_events++;
}

void turns_begin(void)
{
   if (threads)
      return;
   threads = NEW_PER_THREAD(Thread);
   queue = NEW_ARRAY(ThreadId);
   sleepers = NEW_ARRAY(ThreadId);
   enqueue(meter_thread());
}

void turns_note_failure(void)
{
   has_failed = True;
}

static void give_way(Addr address)
{
   if (core_living_threads() == 1)
      return;
   turns_begin();
   spinning_at = address;
}

void turns_emit_start(IRSB* block, Placement place, Addr address)
{
   if (!place.function->is_retried || address != place.range.start)
      return;
   IRExpr* failed = ir_load(block, ir_pointer(&has_failed));
   IRExpr* is_retry = ir_compare(block, Iop_CmpNE64, failed, ir_word(0));
   ir_call(block, is_retry, give_way, mkIRExprVec_1(ir_word(address)));
   addStmtToIRSB(block, IRStmt_Exit(is_retry, Ijk_Yield, IRConst_U64(address), block->offsIP));
}

// Valgrind ends a block with Ijk_Yield at an instruction that hints at a spin, such as `pause`.
void turns_emit_end(IRSB* block, Placement place, Addr address, IRJumpKind kind)
{
   if (kind != Ijk_Yield)
      return;
   if (place.function->spins_for_threads)
      ir_call(block, NULL, give_way, mkIRExprVec_1(ir_word(address)));
   else
      ir_store(block, ir_pointer(&has_hinted), ir_word(True));
}

void turns_add_thread(ThreadId parent, ThreadId child)
{
   if (threads)
      enqueue(child);
}

void turns_remove_thread(ThreadId tid)
{
   if (!threads)
      return;
   threads[tid] = (Thread){0};
   end_turn(tid, True, 0);
}

// A fixed order may always give a thread its turn just as what it waits for is taken again. Until
// OCaml 5.3, a new domain waits so for a moment between two collections. It then goes next, at
// once.
static void feed_starving(ThreadId waker)
{
   FOR_EACH (const ThreadId, each, queue) {
      ThreadId starving = *each;
      if (starving != waker && threads[starving].n_fruitless >= MOST_FRUITLESS) {
         remove_from(queue, starving);
         VG_(insertIndexXA)(queue, 0, &starving);
         end_turn(waker, True, 0);
         return;
      }
   }
}

// Returns False if there is no telling how long the call will take.
static Bool follow_futex(ThreadId tid, Addr futex, UWord operation, UInt value)
{
   switch (operation & ~(VKI_FUTEX_PRIVATE_FLAG | VKI_FUTEX_CLOCK_REALTIME)) {
   case VKI_FUTEX_WAIT:
   case VKI_FUTEX_WAIT_BITSET:
      if (guest_is_readable(futex, sizeof(UInt)) && *(const UInt*)futex == value) {
         Bool is_fruitless = counters_clock() - turn_began < LONGEST_FRUITLESS;
         threads[tid].n_fruitless = is_fruitless ? threads[tid].n_fruitless + 1 : 0;
         end_turn(tid, True, futex);
      }
      return True;
   case VKI_FUTEX_WAKE:
      wake(futex, value);
      feed_starving(tid);
      return True;
   default:
      return False;
   }
}

// The next thread can take over from one that is away only with Valgrind's lock. So a call that
// Valgrind knows not to block, and holds the lock through, ends no turn.
void turns_before_syscall(ThreadId tid, UInt number, const UWord* arguments)
{
   if (!threads || number == __NR_madvise)
      return;
   if (number == __NR_futex && follow_futex(tid, arguments[0], (UInt)arguments[1], arguments[2]))
      return;
   threads[tid].is_away = True;
   wake(PROGRESS, ~0U);
   ring(thread_at(queue, 1));
}

void turns_wait(ThreadId tid)
{
   if (!threads)
      return;
   threads[tid].is_away = False;
   wait_for_turn(tid);
}

void turns_on_stop(ThreadId tid)
{
   Addr spin = spinning_at;
   has_failed = spinning_at = 0;
   if (!threads)
      return;
   n_events++;
   ULong length = counters_clock() - turn_began;
   if (!spin && !((has_hinted || length >= SHORTEST_TURN) && core_timeslice_is_over(tid)))
      return;
   threads[tid].n_fruitless = 0;
   Bool has_only_looked = spin && spin == woke_at && length < LONGEST_LOOK;
   end_turn(tid, !has_only_looked, spin ? PROGRESS : 0);
   turns_wait(tid);
   woke_at = spin;
}
