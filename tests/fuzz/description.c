// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/described/description.h"
#include "fuzz.h"

// Words and messages go to a terminal, and into lines of the profile.
static void check_printable(const HChar* text)
{
   tl_assert(*text != '\0');
   for (const UChar* c = (const UChar*)text; *c; c++)
      tl_assert(*c >= ' ' && *c != 0x7f);
}

static void check_variants(const XArray* variants)
{
   FOR_EACH (const Variant, variant, variants) {
      if (variant->kind == BY_SYMBOL)
         check_printable(variant->label);
      check_printable(variant->sought);
   }
}

static void check_description(const Description* description)
{
   check_printable(description->name);
   check_printable(description->title);
   FOR_EACH (const HChar*, symbol, description->required)
      check_printable(*symbol);
   FOR_EACH (const HChar*, symbol, description->stripped)
      check_printable(*symbol);
   FOR_EACH (const HChar*, note, description->notes)
      check_printable(*note);
   FOR_EACH (const Reaction, reaction, description->reactions) {
      check_printable(reaction->subject);
      tl_assert(reaction->role <= N_ROLES && reaction->counts < 1 << N_COLLECTIONS);
   }
   check_variants(description->versions);
   check_variants(description->modes);
   FOR_EACH (const Rule, rule, description->rules) {
      check_printable(rule->symbol);
      tl_assert(rule->role < N_ROLES && rule->collection < N_COLLECTIONS);
      tl_assert(rule->kind != RULE_PHASE || role_is_phase(rule->role));
      tl_assert(rule->kind != RULE_PART || !role_is_phase(rule->role));
   }
}

int LLVMFuzzerTestOneInput(const UChar* bytes, SizeT size)
{
   Description description;
   HChar* problem = description_parse(&description, (const HChar*)bytes, size);
   if (problem)
      check_printable(problem);
   else
      check_description(&description);
   VG_(free)(problem);
   description_release(&description);
   return 0;
}
