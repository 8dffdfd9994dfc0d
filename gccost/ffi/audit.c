// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/audit.h"

#include "ffi/allocator.h"
#include "ffi/c_heap.h"
#include "ffi/coverage.h"
#include "ffi/fates.h"
#include "ffi/gifts.h"
#include "ffi/held_blocks.h"
#include "ffi/objects.h"
#include "ffi/reach.h"
#include "ffi/roots.h"
#include "ffi/use_after_free.h"

static const HChar* why_given_up[N_AUDIT_CHECKS];

static void on_give_up(AuditCheck check, const HChar* why)
{
   if (!why_given_up[check])
      why_given_up[check] = why;
}

static void on_declared(const Function* function, Declared declared)
{
   StubTotals* stub = stub_totals(function->id);
   stub->declarations += declared.is_first;
   stub->all_declared_bytes += declared.bytes;
   stub->declared_cycles += declared.cycles;
   stub->dependent_bytes += declared.is_separate ? declared.bytes : 0;
   stub->speed_adjustments += declared.is_separate && declared.cycles > 0;
}

static void on_copied(const Function* function, ULong into_heap, ULong out_of_heap)
{
   StubTotals* stub = stub_totals(function->id);
   stub->bytes_in += into_heap;
   stub->bytes_out += out_of_heap;
}

static void on_stub_edge(const Edge* edge, const Site* caller)
{
   stubs_add_edge(edge, caller);
   coverage_note_run(edge->callee);
}

static void on_watched_access(Addr address, Bool is_write, const Instruction* instruction)
{
   if (!allocator_is_running())
      use_after_free_note_access(address, is_write, instruction);
}

// The allocator is watched from the start, since constructors may build the tables that keep
// crossed blocks reachable.
void audit_init(void)
{
   static const StubListener listener = {.give_up = on_give_up,
                                         .stub_edge = on_stub_edge,
                                         .stub_exists = coverage_add_stub,
                                         .call_ends = held_blocks_end_call,
                                         .library_call = stubs_count_library_call,
                                         .declared = on_declared,
                                         .copied = on_copied,
                                         .place = place_now,
                                         .place_of_call = place_of_call,
                                         .has_loose_blocks = blocks_are_loose_in_call,
                                         .carrier = objects_add_carrier,
                                         .carriers_end = objects_end_carriers,
                                         .finaliser_begins = objects_begin_finaliser,
                                         .finaliser_ends = objects_end_finaliser,
                                         .heap_closes = reach_heap_closes,
                                         .heap_opens = reach_heap_opens,
                                         .owners_are_seen = c_heap_init,
                                         .handed_on = held_blocks_release,
                                         .given = gifts_add,
                                         .awaited = gifts_count_finalisers,
                                         .watched_access = on_watched_access,
                                         .owner_is_unheld = use_after_free_note_unheld,
                                         .owners_are_held = use_after_free_end_unheld,
                                         .broken = errors_report};
   stub_listener = &listener;
   blocks_init();
   stubs_init();
   objects_init();
   stub_roots_init();
   allocator_init();
   held_blocks_init();
   gifts_init();
   use_after_free_init();
   coverage_init();
}

static const HChar* why_unchecked(AuditCheck check)
{
   if (why_given_up[check])
      return why_given_up[check];
   return stub_control && !stub_control->sees_heap ? "this runtime's heap cannot be read" : NULL;
}

// Returns NULL if the fates are now known, and otherwise why not.
static const HChar* decide_fates(XArray* stubs, Bool may_trace, Bool is_at_end)
{
   if (why_unchecked(CHECK_LEAKS))
      return why_unchecked(CHECK_LEAKS);
   if (!may_trace)
      return "the heap was not searched";
   if (fates_decide(stubs, is_at_end))
      return NULL;
   if (why_unchecked(CHECK_LEAKS))
      return why_unchecked(CHECK_LEAKS);
   const HChar* why = stub_control->why_trace_failed ? stub_control->why_trace_failed() : NULL;
   return why ? why : "the heap could not be searched when the profile was written";
}

Audit audit_gather(Bool may_trace, Bool is_at_end)
{
   if (!stub_control)
      return (Audit){.why_unchecked = {why_given_up[CHECK_LEAKS], why_given_up[CHECK_RULES]}};
   stub_control->flush();
   Audit audit = {stubs_gather(), .knows_copies = stub_control->sees_heap};
   audit.why_unchecked[CHECK_LEAKS] = decide_fates(audit.stubs, may_trace, is_at_end);
   audit.why_unchecked[CHECK_RULES] = why_unchecked(CHECK_RULES);
   audit.knows_fates = !audit.why_unchecked[CHECK_LEAKS];
   stubs_narrow_to_interval(audit.stubs);
   if (is_at_end)
      errors_announce();
   audit.errors = errors_found();
   FOR_EACH (const Breach*, breach, audit.errors) {
      (*breach)->function->is_always_listed = True;
      if (breach_caller(*breach))
         breach_caller(*breach)->function->is_always_listed = True;
   }
   return audit;
}

void audit_release(Audit* audit)
{
   if (audit->stubs) {
      VG_(deleteXA)(audit->stubs);
      VG_(deleteXA)(audit->errors);
   }
}

void audit_zero(void)
{
   if (!stub_control)
      return;
   stub_control->flush();
   stubs_zero();
   blocks_zero_peak();
   errors_zero(NULL);
}

void audit_forget(void)
{
   if (!stub_control)
      return;
   audit_zero();
   stubs_forget();
   objects_forget();
   stub_roots_forget();
   held_blocks_forget();
}

Bool audit_live_bytes(ULong* bytes)
{
   *bytes = stub_control ? blocks_live_bytes() : 0;
   return stub_control != NULL;
}
