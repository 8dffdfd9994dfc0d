// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/symbols/elf.h"
#include "arch/probe_argument.h"
#include "fuzz.h"

static Bool read_input(void* bytes, void* buffer, SizeT size, ULong offset)
{
   VG_(memcpy)(buffer, (const UChar*)bytes + offset, size);
   return True;
}

int LLVMFuzzerTestOneInput(const UChar* bytes, SizeT size)
{
   ElfImage image;
   elf_read(&image, &(ElfInput){read_input, (void*)bytes, size});
   Addr previous = 0;
   FOR_EACH (const Symbol, symbol, image.symbols) {
      read_text(symbol->name);
      tl_assert(*symbol->name != '\0' && symbol->address >= previous);
      previous = symbol->address;
   }
   FOR_EACH (const Symbol, symbol, image.thread_locals)
      read_text(symbol->name);
   FOR_EACH (const Range, range, image.unwind_ranges)
      tl_assert(range->start < range->end);
   FOR_EACH (const Probe, probe, image.probes) {
      read_text(probe->provider);
      read_text(probe->name);
      ProbeArgument argument;
      for (UInt index = 0; probe_argument_parse(probe->arguments, index, &argument); index++)
         read_text(argument.symbol);
   }
   elf_release(&image);
   return 0;
}
