// SPDX-License-Identifier: GPL-2.0-or-later
// Reports OCaml's foreign calls to the FFI audit, and answers its questions
// (runtimes/stub_events.h).
#ifndef GCCOST_OCAML_STUB_EVENTS_H
#define GCCOST_OCAML_STUB_EVENTS_H

#include "base/support.h"

// Where the heap's layout is not known, there are only the counts of what crosses.
void ocaml_stub_events_init(Bool sees_heap);

#endif
