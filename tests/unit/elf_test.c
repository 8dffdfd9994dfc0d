// SPDX-License-Identifier: GPL-2.0-or-later
// The file under test is this program, with symbols and a probe planted in it.
#include "arch/probe_argument.h"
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

static void parses_probe_arguments(void)
{
   enum { RAX = 0, RCX = 1, RSP = 4, RSI = 6, RDI = 7 };
   const char* all = "-4@%edi 8@%r12 1@%sil -4@112(%rsp) -2@$-3 8@-8(%rax,%rcx,4) 4@8+heap(%rip)";
   ProbeArgument a;
   CHECK(probe_argument_parse(all, 0, &a) && a.size == -4 && a.base == RDI && !a.is_in_memory);
   CHECK(probe_argument_parse(all, 1, &a) && a.size == 8 && a.base == 12);
   CHECK(probe_argument_parse(all, 2, &a) && a.size == 1 && a.base == RSI);
   CHECK(probe_argument_parse(all, 3, &a) && a.base == RSP && a.offset == 112 && a.is_in_memory);
   CHECK(probe_argument_parse(all, 4, &a) && a.base == NO_REGISTER && a.offset == -3);
   CHECK(probe_argument_parse(all, 5, &a) && a.base == RAX && a.index == RCX && a.scale == 4 &&
         a.offset == -8);
   CHECK(probe_argument_parse(all, 6, &a) && a.offset == 8 && strcmp(a.symbol, "heap") == 0);
   CHECK(!probe_argument_parse(all, 7, &a));

   const char* const unreadable[] = {"8f@%xmm0", "8@%xmm0", "1@%ah",   "3@%eax",
                                     "8@%r99",   "8@(%rax", "8@%fs:8", "8@"};
   for (UInt i = 0; i < COUNT_OF(unreadable); i++)
      CHECK(!probe_argument_parse(unreadable[i], 0, &a));
}

void test_elf(void)
{
   parses_probe_arguments();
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
