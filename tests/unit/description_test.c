// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/description.h"
#include "unit.h"

#define START "gccost-runtime 1\nname Toy\nrequires collect\n"

static void fails_with(const char* text, const char* expected)
{
   Description description;
   HChar* problem = description_parse(&description, text, VG_(strlen)(text));
   CHECK_TEXT(problem && VG_(strstr)(problem, expected) ? expected : problem, expected);
   VG_(free)(problem);
   description_release(&description);
}

static void describes_toy(const char* text)
{
   Description toy;
   CHECK_TEXT(description_parse(&toy, text, VG_(strlen)(text)), NULL);
   CHECK_TEXT(toy.name, "toy");
   CHECK(VG_(sizeXA)(toy.rules) == 3);
   const Rule* rules = array_begin(toy.rules);
   CHECK(rules[1].kind == RULE_PHASE && rules[1].role == ROLE_MARK);
   CHECK_TEXT(rules[1].symbol, "Trace");
   CHECK(rules[2].kind == RULE_COUNT && rules[2].collection == COLLECTION_MAJOR);
   CHECK_TEXT(rules[2].symbol, "collect");
   description_release(&toy);
}

static void survives_damage(const char* text)
{
   for (UInt i = 0; i < 5000; i++) {
      HChar* damaged = VG_(strdup)("test", text);
      UInt size = 1 + random_below((UInt)VG_(strlen)(text));
      for (UInt n = random_below(4); n > 0; n--)
         damaged[random_below(size)] = "\n \r#x\0\xff"[random_below(7)];
      Description description;
      HChar* problem = description_parse(&description, damaged, size);
      CHECK(problem || (description.name && VG_(sizeXA)(description.rules) > 0));
      VG_(free)(problem);
      VG_(free)(damaged);
      description_release(&description);
   }
}

void test_description(void)
{
   const char* clean = START "phase mark mark Trace\ncount major collect\n";
   describes_toy(clean);
   describes_toy(
      "\xef\xbb\xbf# A toy\r\n\r\nGCCOST-RUNTIME 1\r\n  Name\tTOY \r\nRequires collect\r\n"
      "Phase Mark mark Trace # two\r\n\r\nCOUNT Major collect");
   survives_damage(clean);

   fails_with("", "no 'gccost-runtime' line");
   fails_with("name x\n", "line 1: a runtime description starts with 'gccost-runtime 1'");
   fails_with("gccost-runtime 2\n", "format 2 is not known");
   fails_with(START, "no 'phase' line");
   fails_with(START "\r\nphase marking f\n", "line 5: 'phase' takes one of: minor, roots");
   fails_with(START "phase barrier f\n", "'phase' takes one of");
   fails_with(START "part mark f\n", "'part' takes one of: program, barrier");
   fails_with(START "phase mark\n", "'phase' takes one or more symbols");
   fails_with(START "count cycles f\n", "minor, major, compactions");
   fails_with(START "phases mark f\n", "'phases' is not one of");
   fails_with(START "name Other\n", "twice");
}
