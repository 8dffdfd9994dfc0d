// SPDX-License-Identifier: GPL-2.0-or-later
// The records that qualify a runtime's figures: its generations, and notes.
#ifndef GCCOST_RUNTIME_RECORDS_H
#define GCCOST_RUNTIME_RECORDS_H

#include "base/stream.h"

void runtime_records_write(Stream* out);

#endif
