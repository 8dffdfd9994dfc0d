// SPDX-License-Identifier: GPL-2.0-or-later
// What has been bound to which of the program's functions, for -v: hooks, and the roles of a
// description. A name that is missing from that list is the first clue when a figure is wrong.
#ifndef GCCOST_BINDINGS_H
#define GCCOST_BINDINGS_H

#include "base/support.h"

// Does nothing without -v. Both strings are copied.
void bindings_note(const HChar* what, const HChar* subject);

void bindings_print(void);

#endif
