// SPDX-License-Identifier: GPL-2.0-or-later
// Tells the audit of calls to _import'ed functions.
//
// ML holds a C pointer as a bare word. A block crosses if the call that makes it returns its
// address, or leaves that in a ref or an array that it was given. Finalizers are ML code, so to the
// audit they are ordinary calls of `free`.
#ifndef GCCOST_MLTON_STUB_EVENTS_H
#define GCCOST_MLTON_STUB_EVENTS_H

void mlton_stub_events_init(void);

#endif
