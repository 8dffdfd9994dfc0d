// SPDX-License-Identifier: GPL-2.0-or-later
// Source positions, from Valgrind's debug information.
#ifndef GCCOST_POSITION_H
#define GCCOST_POSITION_H

#include "base/support.h"

enum { UNKNOWN_FILE = 1 };

// File ids are dense, from UNKNOWN_FILE. An unknown line is 0.
typedef struct {
   UInt file, line;
} Position;

void positions_init(void);

// The code must be loaded.
Position position_of(Addr address);

// One file has one id, however its path is spelt. `directory` may be empty.
UInt position_file_in(const HChar* directory, const HChar* name);

// The file that is `name` from the directory where `file` is `its_name`, or else UNKNOWN_FILE.
UInt position_file_beside(UInt file, const HChar* its_name, const HChar* name);

const HChar* position_file_name(UInt file);

#endif
