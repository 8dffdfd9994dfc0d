// SPDX-License-Identifier: GPL-2.0-or-later
// Bytecode keeps a module's top-level values on its stack until the module ends, so an uncaught
// exception drops them. They are kept here, to be live at exit as they are in native code.
#ifndef GCCOST_OCAML_TOP_LEVEL_H
#define GCCOST_OCAML_TOP_LEVEL_H

#include "base/support.h"

void ocaml_top_level_init(void);

// Returns False if a collection may have moved the values since they were dropped.
Bool ocaml_visit_dropped_top_level(void (*visit)(Range maybe_values));

#endif
