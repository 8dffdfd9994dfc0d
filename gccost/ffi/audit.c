// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/audit.h"

#include "ffi/allocator.h"
#include "ffi/fates.h"
#include "ffi/objects.h"
#include "ffi/roots.h"

static void on_declared(const Function* function, Declaration declaration, ULong bytes,
                        double cycles)
{
   StubTotals* stub = stub_totals(function->id);
   stub->declarations++;
   stub->all_declared_bytes += bytes;
   stub->declared_cycles += cycles;
}

static void on_copied(const Function* function, ULong into_heap, ULong out_of_heap)
{
   StubTotals* stub = stub_totals(function->id);
   stub->bytes_in += into_heap;
   stub->bytes_out += out_of_heap;
}

// The allocator is watched from the start, since constructors may build the tables that keep
// crossed blocks reachable.
void audit_init(void)
{
   static const StubListener listener = {.stub_edge = stubs_add_edge,
                                         .declared = on_declared,
                                         .copied = on_copied,
                                         .place = place_now,
                                         .has_loose_blocks = blocks_are_loose_in_call,
                                         .carrier = objects_add_carrier,
                                         .carriers_end = objects_end_carriers,
                                         .finaliser_begins = objects_begin_finaliser,
                                         .finaliser_ends = objects_end_finaliser,
                                         .broken = errors_report};
   stub_listener = &listener;
   blocks_init();
   stubs_init();
   objects_init();
   stub_roots_init();
   allocator_init();
}

Audit audit_gather(Bool may_trace, Bool is_at_end)
{
   if (!stub_control)
      return (Audit){NULL};
   stub_control->flush();
   Audit audit = {stubs_gather(), .knows_copies = stub_control->sees_heap};
   audit.knows_fates = may_trace && stub_control->sees_heap && fates_decide(audit.stubs, is_at_end);
   stubs_narrow_to_interval(audit.stubs);
   if (is_at_end)
      errors_announce();
   audit.errors = errors_found();
   FOR_EACH (const Breach*, breach, audit.errors)
      (*breach)->function->is_always_listed = True;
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
}

Bool audit_live_bytes(ULong* bytes)
{
   *bytes = stub_control ? blocks_live_bytes() : 0;
   return stub_control != NULL;
}
