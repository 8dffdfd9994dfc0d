// SPDX-License-Identifier: GPL-2.0-or-later
// A target parses its input, and then uses all that the parser's header promises. The sanitizers
// and the assertions judge.
#ifndef GCCOST_FUZZ_H
#define GCCOST_FUZZ_H

#include "base/support.h"

int LLVMFuzzerTestOneInput(const UChar* bytes, SizeT size);

static inline void read_bytes(const void* start, SizeT size)
{
   for (SizeT i = 0; i < size; i++)
      (void)((const volatile UChar*)start)[i];
}

static inline void read_text(const HChar* text)
{
   read_bytes(text, VG_(strlen)(text) + 1);
}

#endif
