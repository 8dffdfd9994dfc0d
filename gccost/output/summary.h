// SPDX-License-Identifier: GPL-2.0-or-later
// The few lines in Valgrind's log at exit.
#ifndef GCCOST_SUMMARY_H
#define GCCOST_SUMMARY_H

#include "output/results.h"

// `path` is NULL if no profile was written. Of several files, it is the last.
void summary_print(const Results* results, Bool is_of_dumps, const HChar* path, UInt n_files);

// A percentage, which is never rounded to 0 or to 100.
void summary_format_share(HChar share[16], ULong part, ULong whole);

#endif
