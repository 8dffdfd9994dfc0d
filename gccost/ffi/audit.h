// SPDX-License-Identifier: GPL-2.0-or-later
// The FFI audit: what each stub hands over, what becomes of it, and which rules it breaks.
// docs/method.md gives the model.
#ifndef GCCOST_AUDIT_H
#define GCCOST_AUDIT_H

#include "ffi/errors.h"
#include "ffi/stubs.h"
#include "runtimes/stub_events.h"

typedef struct {
   XArray* stubs;  // StubTotals; NULL if foreign calls are not audited
   XArray* errors; // const Breach*
   Bool knows_fates, knows_copies;
   const HChar* why_unchecked[N_AUDIT_CHECKS]; // NULL for a check that was made
} Audit;

void audit_init(void);

// It comes before a snapshot, which must list the functions that it names. Leaks are announced only
// at the end.
Audit audit_gather(Bool may_trace, Bool is_at_end);
void audit_release(Audit* audit);

// Objects and roots outlast zeroing.
void audit_zero(void);
void audit_forget(void);

// Returns False if the C heap is not watched.
Bool audit_live_bytes(ULong* bytes);

#endif
