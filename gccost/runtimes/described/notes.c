// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/described/notes.h"

#include "runtimes/described/collections.h"
#include "runtimes/described/lookup.h"
#include "runtimes/described/reactions.h"
#include "runtimes/described/recognition.h"

// Takes over the string.
static void add(XArray* notes, HChar* sentence)
{
   VG_(addToXA)(notes, &sentence);
}

static void add_remedy(XArray* notes, const Runtime* runtime)
{
   const HChar* remedy = runtime->description->remedy;
   const HChar* mark = remedy ? VG_(strstr)(remedy, "VERSION") : NULL;
   if (mark && runtime->version) {
      HChar* before = text_format("%s", remedy);
      before[mark - remedy] = '\0';
      add(notes, text_format("%s%s%s", before, runtime->version, mark + VG_(strlen)("VERSION")));
      VG_(free)(before);
   } else if (remedy) {
      add(notes, text_format("%s", remedy));
   }
}

// Returns False if neither kind is counted.
static Bool count_all(const Runtime* runtime, ULong* count)
{
   ULong minor, major;
   Bool is_known = collections_count_of(runtime, COLLECTION_MINOR, &minor);
   is_known |= collections_count_of(runtime, COLLECTION_MAJOR, &major);
   *count = minor + major;
   return is_known;
}

// NULL, or a new string that says why a line cannot count that kind.
static HChar* counting_obstacle(const Runtime* runtime, Collection kind)
{
   Bool is_described = False;
   HChar* obstacle = NULL;
   FOR_EACH (const Reaction, reaction, runtime->description->reactions) {
      if (!obstacle && reaction->counts && reaction_concerns(reaction, runtime))
         obstacle = reaction_obstacle(reaction, runtime->binary);
      is_described |= reaction->counts >> kind & 1;
   }
   if (!is_described) {
      VG_(free)(obstacle);
      obstacle = NULL;
   }
   FOR_EACH (const Rule, rule, runtime->description->rules)
      if (!obstacle && (rule->kind == RULE_COUNT || rule->kind == RULE_COUNTER) &&
          rule->collection == kind)
         obstacle = text_format("%s never appeared", rule->symbol);
   return obstacle || !is_described ? obstacle
                                    : text_format("gccost cannot count them for the version");
}

static void explain_unknown_counts(XArray* notes, const Runtime* runtime)
{
   ULong count;
   const Binary* closest;
   if (runtime->description->uncounted && !count_all(runtime, &count)) {
      add(notes, text_format("%s", runtime->description->uncounted));
      return;
   }
   if (recognition_users_description(&closest))
      return; // each of its lines is checked
   Bool has_minor = collections_count_of(runtime, COLLECTION_MINOR, &count);
   Bool has_major = collections_count_of(runtime, COLLECTION_MAJOR, &count);
   if (has_minor && has_major)
      return;
   HChar* obstacle = counting_obstacle(runtime, has_major ? COLLECTION_MINOR : COLLECTION_MAJOR);
   if (obstacle)
      add(notes, text_format("The number of %scollections is unknown: %s in %s.",
                             has_minor   ? "major "
                             : has_major ? "minor "
                                         : "",
                             obstacle, binary_base_name(runtime->binary)));
   VG_(free)(obstacle);
}

static void describe_own(XArray* notes, const Runtime* runtime)
{
   if (runtime->is_measured) {
      FOR_EACH (const HChar*, note, runtime->description->notes)
         add(notes, text_format("%s", *note));
      explain_unknown_counts(notes, runtime);
      return;
   }
   const HChar* missing = runtime->missing;
   if (!missing && !runtime->binary->image.is_stripped)
      missing = lookup_first_missing(runtime->binary, runtime->description);
   if (missing) {
      add(notes,
          text_format("The collector of %s is not measured: %s never appeared in %s.",
                      runtime->description->title, missing, binary_base_name(runtime->binary)));
      add_remedy(notes, runtime);
      return;
   }
   add(notes, text_format("%s has no symbols for the collector of %s.",
                          binary_base_name(runtime->binary), runtime->description->title));
   add_remedy(notes, runtime);
}

static void describe_other(XArray* notes, const Runtime* runtime, const Runtime* own)
{
   const HChar *title = runtime->description->title, *file = binary_base_name(runtime->binary);
   ULong count;
   Bool is_counted = count_all(runtime, &count);
   if (!runtime->is_measured && !(is_counted && count == 0)) {
      add(notes, text_format("%s also holds %s, whose collector is not measured and counts as the "
                             "mutator.",
                             file, title));
      add_remedy(notes, runtime);
   } else if (runtime->has_collected && (runtime->is_set_aside || !own->is_measured)) {
      add(notes, text_format("%s also holds %s, whose collector counts as the mutator; "
                             "--runtime=%s measures it.",
                             file, title, runtime->description->name));
   } else if (runtime->has_collected) {
      HChar* counted = is_counted ? text_format(" (%'llu collection%s)", count, text_plural(count))
                                  : text_format("%s", "");
      add(notes, text_format(
                    "The GC's cost includes that of %s in %s%s; the counts are those of %s alone.",
                    title, file, counted, own->description->title));
      VG_(free)(counted);
   }
}

// A demangled name, or one from a debug file, is known only once its function has run.
static Bool is_function(const Binary* binary, const HChar* name)
{
   for (UInt id = 0; id < function_count(); id++)
      if (function_with_id(id)->binary == binary &&
          lookup_function_matches(function_with_id(id), name))
         return True;
   return lookup_has_function(binary, name);
}

static Bool gives_role(const Rule* rule)
{
   return rule->kind == RULE_PHASE || rule->kind == RULE_INNER || rule->kind == RULE_PART ||
          rule->kind == RULE_RESUME || rule->kind == RULE_WORKER;
}

// NULL, or a new string that says why the rule does nothing.
static HChar* rule_obstacle(const Rule* rule, const Description* description, const Binary* binary)
{
   if (rule->kind == RULE_COUNTER)
      return lookup_integer(binary, rule->symbol)
                ? NULL
                : lookup_why_not(binary, rule->symbol, "an integer variable");
   if (!is_function(binary, rule->symbol))
      return lookup_why_not(binary, rule->symbol, "a function");
   FOR_EACH (const Rule, later, description->rules)
      if (later->line > rule->line && gives_role(rule) && gives_role(later) &&
          text_equals(later->symbol, rule->symbol))
         return text_format("line %u overrides the role of %s", later->line, rule->symbol);
   return NULL;
}

// Takes over the string, which may be NULL.
static void add_obstacle(XArray* notes, UInt line, HChar* obstacle, const Binary* binary)
{
   if (obstacle)
      add(notes,
          text_format("--runtime: line %u: %s in %s.", line, obstacle, binary_base_name(binary)));
   VG_(free)(obstacle);
}

static void check_lines(XArray* notes, const Runtime* runtime)
{
   const Description* description = runtime->description;
   const Binary* binary = runtime->binary;
   FOR_EACH (const Rule, rule, description->rules)
      add_obstacle(notes, rule->line, rule_obstacle(rule, description, binary), binary);
   FOR_EACH (const Reaction, reaction, description->reactions)
      if (reaction_concerns(reaction, runtime))
         add_obstacle(notes, reaction->line, reaction_obstacle(reaction, binary), binary);
}

static void add_missing(XArray* notes, const Description* description, const HChar* name,
                        const Binary* binary)
{
   add(notes,
       text_format("--runtime: %s requires %s, which never appeared in %s.", description->title,
                   name, binary ? binary_base_name(binary) : "the program"));
}

static void check_users_description(XArray* notes)
{
   const Binary* closest;
   const Description* description = recognition_users_description(&closest);
   const Runtime* runtime = runtime_found();
   if (description && runtime && runtime->is_measured)
      check_lines(notes, runtime);
   if (!description || runtime)
      return;
   Word before = VG_(sizeXA)(notes);
   FOR_EACH (const HChar*, name, description->required)
      if (!closest || !lookup_has(closest, *name))
         add_missing(notes, description, *name, closest);
   if (closest && VG_(sizeXA)(notes) == before) // so it was a `needs` line
      add_missing(notes, description, lookup_first_missing(closest, description), closest);
}

void notes_visit(void (*visit)(const HChar* sentence, void* context), void* context)
{
   XArray* notes = NEW_ARRAY(HChar*);
   const Runtime* own = runtime_found();
   if (own)
      describe_own(notes, own);
   FOR_EACH (const Runtime*, runtime, runtimes_all())
      if (*runtime != own)
         describe_other(notes, *runtime, own);
   check_users_description(notes);
   FOR_EACH (HChar*, note, notes) {
      visit(text_make_printable(*note), context);
      VG_(free)(*note);
   }
   VG_(deleteXA)(notes);
}
