// SPDX-License-Identifier: GPL-2.0-or-later
// The collections since the last zeroing, less those while costs were not being counted.
#ifndef GCCOST_COUNTS_H
#define GCCOST_COUNTS_H

#include "runtimes/collection.h"

void counts_init(void);

// Returns False if the number is unknown.
Bool counts_of(Collection kind, ULong* count);

void counts_zero(void);

#endif
