// SPDX-License-Identifier: GPL-2.0-or-later
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int n_checks, n_failures;
static UInt seed = 1;

void check(Bool holds, const char* condition, const char* file, int line)
{
   n_checks++;
   if (!holds && n_failures++ < 20)
      printf("%s:%d: failed: %s\n", file, line, condition);
}

void check_text(const char* actual, const char* expected, const char* file, int line)
{
   char message[512];
   snprintf(message, sizeof message, "got '%s', expected '%s'", actual ? actual : "(null)",
            expected ? expected : "(null)");
   check(actual && expected ? strcmp(actual, expected) == 0 : actual == expected, message, file,
         line);
}

UInt random_below(UInt limit)
{
   return (VG_(random)(&seed) >> 8) % limit;
}

// unit-tests [SEED]
int main(int argc, char** argv)
{
   if (argc > 1)
      seed = (UInt)strtoul(argv[1], NULL, 10);
   test_cache();
   test_description();
   test_dominators();
   test_elf();
   test_history();
   test_ledger();
   test_names();
   test_probe_arguments();
   printf("%d checks, %d failures\n", n_checks, n_failures);
   return n_failures > 0;
}
