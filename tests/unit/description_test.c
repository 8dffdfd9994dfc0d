// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/described/description.h"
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

#define REACTIONS                                                                                  \
   START "title A  toy # comment\n"                                                                \
         "call collect from main if arg2 != -1 phase mark count major count compactions\n"         \
         "probe toy:done generation level resume\n"                                                \
         "store heap+0x10 if value > 0 count minor\n"

static void describes_reactions(void)
{
   Description toy;
   CHECK_TEXT(description_parse(&toy, REACTIONS, VG_(strlen)(REACTIONS)), NULL);
   CHECK_TEXT(toy.title, "A toy");
   CHECK(VG_(sizeXA)(toy.reactions) == 3);
   const Reaction *call = array_begin(toy.reactions), *probe = call + 1, *store = call + 2;
   CHECK_TEXT(call->callers, "main");
   CHECK(call->tested.argument == 1 && call->relation == '!' && call->number == -1);
   CHECK(call->counts == (1 << COLLECTION_MAJOR | 1 << COLLECTION_COMPACTION) && call->line == 5);
   CHECK(probe->kind == ON_PROBE && probe->role == ROLE_PROGRAM);
   CHECK_TEXT(probe->generation.variable, "level");
   CHECK_TEXT(store->subject, "heap");
   CHECK_TEXT(store->field, "0x10");
   CHECK(store->tested.kind == OPERAND_STORED && store->role == N_ROLES);
   description_release(&toy);

   fails_with(START "call f\n", "line 4: 'call' needs one or more of: phase");
   fails_with(START "call f count major\n", "no 'phase' line");
   fails_with(START "call f if arg7 = 0 resume\n", "arg1 to arg6");
   fails_with(START "call f if arg1 == 0 resume\n", "one of: =, !=, <, >");
   fails_with(START "call f if arg1 = one resume\n", "'if' takes a test");
   fails_with(START "call f phase alloc\n", "'phase' takes one of: minor");
   fails_with(START "call f phase mark resume\n", "one 'phase' or 'resume'");
   fails_with(START "probe start phase mark\n", "PROVIDER:NAME");
   fails_with(START "probe a:b from f resume\n", "'from' is not one of");
   fails_with(START "store heap+8x phase mark\n", "VARIABLE+OFFSET");
   fails_with(START "store heap if arg1 = 0 resume\n", "no arguments");
   fails_with(START "note\n", "'note' takes some text");
   fails_with(START "remedy a\nremedy b\n", "line 5: 'remedy' is given twice");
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
      CHECK(problem || (description.name &&
                        VG_(sizeXA)(description.rules) + VG_(sizeXA)(description.reactions) > 0));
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
   describes_reactions();
   survives_damage(REACTIONS);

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
   fails_with(START "version-bytes v 3\n", "a constant and two offsets");
   fails_with(START "version-bytes v 3 -1\n", "a constant and two offsets");
   fails_with(START "version-text\n", "some text");
   fails_with(START "needs a b\n", "perhaps 'if SYMBOL'");
   fails_with(START "call f count major in\n", "'in' takes versions");
   fails_with(START "name Other\n", "twice");
}
