// SPDX-License-Identifier: GPL-2.0-or-later
// Which of the program's stubs have run. The audit's silence says nothing of the others.
#ifndef GCCOST_FFI_COVERAGE_H
#define GCCOST_FFI_COVERAGE_H

#include "engine/symbols/function.h"
#include "output/json.h"

void coverage_init(void);
void coverage_add_stub(const Function* stub);
void coverage_note_run(const Function* stub);

// These cover the process from its start.
void coverage_write(Stream* out);
void coverage_print(void);

#endif
