// SPDX-License-Identifier: GPL-2.0-or-later
// This process's place in the run.
//
// A run is a program of the first process, with all that it forks. When the first process calls
// exec, as `dune exec` does, another run begins. A forked child is a *worker* once it has run for
// long, waited for something, or made an object. If it calls exec before that, as for Sys.command,
// it is a *helper*, whose costs are of no interest.
#ifndef GCCOST_PROCESS_H
#define GCCOST_PROCESS_H

#include "base/support.h"

// How the tool tells a traced successor where it stands: "FIRST_PID,EXECS,RUN,ORIGIN,ROLL".
#define LINEAGE_OPTION "--gccost-lineage"

typedef struct {
   Int pid, first_pid;
   UInt execs;   // since the process began
   ULong run;    // when it began, in nanoseconds
   ULong origin; // the run of the first process's first program
} Process;

extern Process process;

// `lineage` is NULL in the first program.
void process_init(const HChar* lineage);
void process_after_fork(void);
void process_before_syscall(UInt number, const UWord* arguments);
void process_before_traced_exec(void);
void process_before_untraced_exec(void);
void process_after_failed_exec(void);

static inline Bool process_is_first(void)
{
   return process.pid == process.first_pid;
}

// A forked child has turned out to be no helper. It finds that out by itself if it runs for long.
void process_become_worker(void);
Bool process_may_be_helper(void);

// Of the whole run, so far.
typedef struct {
   ULong workers;        // so that a reader can tell if one left no profile
   ULong untraced_forks; // those that have gone on to programs that run natively
} Forks;

Forks process_count_forks(void);

#endif
