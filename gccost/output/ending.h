// SPDX-License-Identifier: GPL-2.0-or-later
// How the program ended. Valgrind tells a tool neither the exit status nor the fatal signal.
#ifndef GCCOST_ENDING_H
#define GCCOST_ENDING_H

#include "base/support.h"

typedef enum {
   ENDING_NONE, // it goes on
   ENDING_EXIT,
   ENDING_EXCEPTION, // an exit, after an exception that nothing caught
   ENDING_SIGNAL,
   ENDING_UNTRACED_EXEC,
   ENDING_TRACED_EXEC,
   ENDING_THREAD_LIMIT,
   N_ENDINGS
} EndingKind;

typedef struct {
   EndingKind kind;
   UInt number; // the exit status, the signal, or --max-threads; for an exec, 1 if it cannot be
                // traced
} Ending;

extern const HChar* const ending_ids[N_ENDINGS];

void ending_before_syscall(ThreadId tid, UInt number, const UWord* arguments);

// For when Valgrind says that the process is over.
Ending ending_at_exit(void);

static inline Bool ending_is_exec(Ending ending)
{
   return ending.kind == ENDING_UNTRACED_EXEC || ending.kind == ENDING_TRACED_EXEC;
}

// Says in Valgrind's log what was amiss, if anything.
void ending_print(Ending ending);

#endif
