// SPDX-License-Identifier: GPL-2.0-or-later
// Chooses the profile's path, so that no process or program overwrites another's.
//
// A forked child adds its process id to the name, unless the pattern has it already. A program that
// replaces a profiled one by exec adds "exec1", the next "exec2", and so on.
#ifndef GCCOST_DESTINATION_H
#define GCCOST_DESTINATION_H

#include "base/support.h"

// How the tool tells a traced successor where it stands: "FIRST_PID,EXECS".
#define LINEAGE_OPTION "--gccost-lineage"

// `lineage` is NULL in the first program. Exits if that one's path cannot be written.
void destination_init(const HChar* pattern, const HChar* lineage);

void destination_after_fork(void);
void destination_before_exec(void);

const HChar* destination_path(void);
Bool destination_is_first_process(void);

// Appends "PID PATH" and a NUL to a file that exists.
void destination_announce(const HChar* list_path, const HChar* written_path);

#endif
