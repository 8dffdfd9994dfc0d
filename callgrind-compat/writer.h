// SPDX-License-Identifier: GPL-2.0-or-later
// Writes a profile in the Callgrind format, in the shape that all of its readers accept.
// docs/format.md gives the reasons for that shape.
#ifndef GCCOST_WRITER_H
#define GCCOST_WRITER_H

#include "output/records.h"

void callgrind_write(Stream* out, const Results* results, const Dump* dump);

#endif
