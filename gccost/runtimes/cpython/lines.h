// SPDX-License-Identifier: GPL-2.0-or-later
// The Python line that is running, read from the interpreter's own frames. As in OCaml, what the
// standard library allocates is charged to the line that called it.
#ifndef GCCOST_CPYTHON_LINES_H
#define GCCOST_CPYTHON_LINES_H

#include "engine/stacks/thread.h"
#include "heap/sites.h"

void python_lines_init(Binary* interpreter);

// The running thread has this state from now on.
void python_note_thread_state(Addr state);

// NULL if no Python code is running. A spot has its site.
Spot* python_current_spot(void);
Culprit python_current_culprit(void);

// Every thread's frames, from the innermost.
void python_visit_frames(void (*visit)(Addr frame, Spot* spot));

#endif
