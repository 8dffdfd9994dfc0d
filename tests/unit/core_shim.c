// SPDX-License-Identifier: GPL-2.0-or-later
// Stands in for the parts of Valgrind's core that cannot be linked, and lets the sanitizers see
// every allocation. Its arrays link as they are; for its strings, see libc_strings.h.
#include "base/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void* VG_(malloc)(const HChar* cost_centre, SizeT size)
{
   return malloc(size);
}

void* VG_(calloc)(const HChar* cost_centre, SizeT count, SizeT size)
{
   return calloc(count, size);
}

void* VG_(realloc)(const HChar* cost_centre, void* block, SizeT size)
{
   return realloc(block, size);
}

HChar* VG_(strdup)(const HChar* cost_centre, const HChar* text)
{
   return strdup(text);
}

void VG_(free)(void* block)
{
   free(block);
}

UInt VG_(vsnprintf)(HChar* buffer, Int size, const HChar* format, va_list arguments)
{
   vsnprintf(buffer, size, format, arguments);
   return strlen(buffer);
}

void VG_(assert_fail)(Bool is_core, const HChar* expression, const HChar* file, Int line,
                      const HChar* function, const HChar* format, ...)
{
   fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, expression);
   abort();
}

// Only the core's own failures and formatted arrays reach these.
#define UNREACHED(name)                                                                            \
   void unreached_##name(void) __asm__("vgPlain_" #name);                                          \
   void unreached_##name(void)                                                                     \
   {                                                                                               \
      abort();                                                                                     \
   }

UNREACHED(debugLog)
UNREACHED(exit_now)
UNREACHED(vcbprintf)
