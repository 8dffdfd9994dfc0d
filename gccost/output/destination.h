// SPDX-License-Identifier: GPL-2.0-or-later
// Chooses the path of each profile, so that no process or program overwrites another's.
//
// A forked child adds its process id to the name, unless the pattern has it already. A program that
// replaces a profiled one by exec adds "exec1", the next "exec2", and so on. But where only the
// first process is followed, the last program is the one that the user means, and has the plain
// name; those before it add "before1" and so on. As in Callgrind, dump N then adds ".N", and a
// separate thread "-TID".
#ifndef GCCOST_DESTINATION_H
#define GCCOST_DESTINATION_H

#include "base/stream.h"

// Gives a traced successor the pattern as the first program expanded it.
#define TEMPLATE_OPTION "--gccost-template"

typedef struct {
   Int pid;
   UInt execs;
   Bool is_replaced; // it ends at a traced exec
   UInt dump;        // 0 for the last
   ThreadId thread;  // 0 unless threads are separate
} FileId;

typedef struct {
   const HChar* pattern;
   const HChar* template;  // NULL unless it was handed down
   const HChar* list_file; // may be NULL
   Bool follows_first_process;
} DestinationOptions;

// Exits if the first program's path cannot be written.
void destination_init(DestinationOptions options);

// After this, the successor's folder and environment make no difference to its paths.
void destination_pass_on(void);

// A new string.
HChar* destination_path(FileId file);

Bool destination_follows_first_process(void);

// Whether `gccost run` is waiting for a list of the files.
Bool destination_has_list(void);

// Appends "PID PATH" and a NUL to that list.
void destination_announce(FileId file);

#endif
