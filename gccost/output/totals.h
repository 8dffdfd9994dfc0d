// SPDX-License-Identifier: GPL-2.0-or-later
// Totals since the process began, as one line of JSON. `gccost watch` takes their differences.
#ifndef GCCOST_TOTALS_H
#define GCCOST_TOTALS_H

#include "base/stream.h"

void totals_write(Stream* out);

#endif
