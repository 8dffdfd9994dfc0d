// SPDX-License-Identifier: GPL-2.0-or-later
// The records of the FFI audit.
#ifndef GCCOST_FFI_REPORT_H
#define GCCOST_FFI_REPORT_H

#include "base/stream.h"
#include "output/results.h"

void audit_records_write(Stream* out, const Results* results);

#endif
