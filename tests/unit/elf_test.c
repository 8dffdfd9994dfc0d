// SPDX-License-Identifier: GPL-2.0-or-later
// The file under test is this program, with symbols and a probe planted in it.
#include "engine/symbols/elf.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__asm__(".text\n"
        ".globl planted_label, planted_probe\n"
        "planted_label: nop\n"
        "planted_probe: ret\n"
        "private_label: ret\n"
        ".pushsection .note.stapsdt, \"\", \"note\"\n"
        ".balign 4\n"
        ".long 8, 2f - 1f, 3\n"
        ".asciz \"stapsdt\"\n"
        "1: .quad planted_probe, 0, planted_semaphore\n"
        ".asciz \"toy\", \"gc__start\", \"-4@%edi\"\n"
        "2: .balign 4\n"
        ".popsection\n");
extern char planted_label[], planted_probe[];
unsigned short planted_semaphore;
void planted_alias(void) __attribute__((alias("test_elf")));

static Bool read_memory(void* handle, void* buffer, SizeT size, ULong offset)
{
   memcpy(buffer, (char*)handle + offset, size);
   return True;
}

static Symbol find(const ElfImage* image, const char* name)
{
   FOR_EACH (const Symbol, symbol, image->symbols)
      if (strcmp(symbol->name, name) == 0)
         return *symbol;
   return (Symbol){0};
}

static void finds_what_was_planted(const ElfInput* input)
{
   ElfImage image;
   elf_read(&image, input);
   Symbol function = find(&image, "test_elf"), label = find(&image, "planted_label");
   CHECK(function.address == (Addr)test_elf && function.is_typed && !function.is_local);
   CHECK(find(&image, "planted_alias").address == (Addr)test_elf);
   CHECK(label.address == (Addr)planted_label && label.size == 0 && label.is_code);
   CHECK(find(&image, "read_memory").is_local);
   CHECK(find(&image, "private_label").is_private && !label.is_private);
   CHECK(image.is_executable && !image.is_stripped);
   CHECK(!find(&image, "planted_semaphore").is_code);

   Bool has_unwind_range = False;
   FOR_EACH (const Range, range, image.unwind_ranges)
      has_unwind_range |=
         range->start == function.address && range->end == range->start + function.size;
   CHECK(has_unwind_range);

   CHECK(VG_(sizeXA)(image.probes) == 1);
   const Probe* probe = array_last(image.probes);
   CHECK_TEXT(probe->provider, "toy");
   CHECK_TEXT(probe->name, "gc__start");
   CHECK_TEXT(probe->arguments, "-4@%edi");
   CHECK(probe->address == (Addr)planted_probe && probe->semaphore == (Addr)&planted_semaphore);
   elf_release(&image);
}

// The file's header is at its start, and the section headers are at its end.
static void survives_damage(const ElfInput* input)
{
   enum { HEADER = 64, SECTION_HEADERS = 3000, CHANGES = 12 };
   UChar* bytes = input->handle;
   for (UInt i = 0; i < 400; i++) {
      ULong places[CHANGES];
      UChar flips[CHANGES];
      for (UInt n = 0; n < CHANGES; n++) {
         places[n] =
            n == 0 ? random_below(HEADER) : input->size - 1 - random_below(SECTION_HEADERS);
         flips[n] = (UChar)random_below(256);
         bytes[places[n]] ^= flips[n];
      }
      ElfImage image;
      elf_read(&image, input);
      Bool are_named = True;
      FOR_EACH (const Symbol, symbol, image.symbols)
         are_named &= strlen(symbol->name) > 0;
      CHECK(are_named);
      elf_release(&image);
      for (UInt n = 0; n < CHANGES; n++)
         bytes[places[n]] ^= flips[n];
   }
}

void test_elf(void)
{
   FILE* file = fopen("/proc/self/exe", "rb");
   if (!file)
      abort();
   fseek(file, 0, SEEK_END);
   ElfInput input = {read_memory, NULL, ftell(file)};
   input.handle = malloc(input.size);
   rewind(file);
   CHECK(fread(input.handle, 1, input.size, file) == input.size);
   fclose(file);

   finds_what_was_planted(&input);
   survives_damage(&input);
   free(input.handle);
}
