// SPDX-License-Identifier: GPL-2.0-or-later
// The records of the FFI audit.
#ifndef GCCOST_AUDIT_RECORDS_H
#define GCCOST_AUDIT_RECORDS_H

#include "output/results.h"
#include "output/stream.h"

void audit_records_write(Stream* out, const Results* results);

#endif
