// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/description.h"

#define HEADER "gccost-runtime"

typedef struct {
   Description* description;
   const HChar* keyword;
   HChar* rest; // of the line
   Bool has_header;
} Parser;

const HChar* collection_name(Collection collection)
{
   static const HChar* const names[N_COLLECTIONS] = {"minor", "major", "compactions"};
   return names[collection];
}

static HChar* next_word(Parser* parser)
{
   HChar* word = parser->rest + VG_(strspn)(parser->rest, " \t");
   if (*word == '\0' || *word == '#')
      return NULL;
   parser->rest = word + VG_(strcspn)(word, " \t");
   if (*parser->rest != '\0')
      *parser->rest++ = '\0';
   return text_make_printable(word);
}

static Bool is_word(const HChar* word, const HChar* expected)
{
   return word && VG_(strcasecmp)(word, expected) == 0;
}

static HChar* expected(const Parser* parser, const HChar* what)
{
   return text_format("'%s' takes %s", parser->keyword, what);
}

static HChar* parse_header(Parser* parser)
{
   const HChar* format = next_word(parser);
   if (!is_word(parser->keyword, HEADER) || !format || next_word(parser))
      return text_format("a runtime description starts with '" HEADER " %d'", DESCRIPTION_FORMAT);
   HChar* end;
   if (VG_(strtoll10)(format, &end) != DESCRIPTION_FORMAT || *end != '\0')
      return text_format("format %s is not known; this gccost reads format %d", format,
                         DESCRIPTION_FORMAT);
   parser->has_header = True;
   return NULL;
}

static HChar* parse_name(Parser* parser)
{
   Description* description = parser->description;
   if (description->name)
      return text_format("'name' is given twice");
   description->title = next_word(parser);
   if (!description->title || next_word(parser))
      return expected(parser, "one word");
   HChar* name = VG_(strdup)("gccost.description", description->title);
   for (HChar* c = name; *c; c++)
      *c = VG_(tolower)(*c);
   description->name = name;
   return NULL;
}

static HChar* parse_requires(Parser* parser)
{
   const HChar* symbol = next_word(parser);
   if (!symbol)
      return expected(parser, "one or more symbols");
   for (; symbol; symbol = next_word(parser))
      VG_(addToXA)(parser->description->required, &symbol);
   return NULL;
}

static HChar* parse_variant(Parser* parser, XArray* variants)
{
   Variant variant;
   variant.label = next_word(parser);
   variant.symbol = next_word(parser);
   if (!variant.symbol || next_word(parser))
      return expected(parser, "a label and one symbol");
   VG_(addToXA)(variants, &variant);
   return NULL;
}

static HChar* parse_symbols(Parser* parser)
{
   const HChar* choice = next_word(parser);
   parser->description->exported_only = is_word(choice, "exported");
   if ((!is_word(choice, "exported") && !is_word(choice, "all")) || next_word(parser))
      return expected(parser, "'all' or 'exported'");
   return NULL;
}

static HChar* parse_rule(Parser* parser, RuleKind kind)
{
   Rule rule = {kind, ROLE_PROGRAM, 0, NULL};
   const HChar* subject = kind == RULE_RESUME ? NULL : next_word(parser);
   if (kind == RULE_COUNT || kind == RULE_COUNTER) {
      while (rule.collection < N_COLLECTIONS && !is_word(subject, collection_name(rule.collection)))
         rule.collection++;
      if (rule.collection == N_COLLECTIONS)
         return expected(parser, "one of: minor, major, compactions");
   } else if (kind != RULE_RESUME) {
      rule.role = subject ? role_named(subject) : N_ROLES;
      if (rule.role == N_ROLES || role_is_phase(rule.role) == (kind == RULE_PART))
         return expected(parser,
                         kind == RULE_PART ? "one of: " PART_NAMES : "one of: " PHASE_NAMES);
   }
   rule.symbol = next_word(parser);
   if (!rule.symbol)
      return expected(parser, "one or more symbols");
   for (; rule.symbol; rule.symbol = next_word(parser))
      VG_(addToXA)(parser->description->rules, &rule);
   return NULL;
}

static HChar* parse_line(Parser* parser)
{
   static const HChar* const rule_keywords[] = {
      [RULE_PHASE] = "phase",   [RULE_INNER] = "inner", [RULE_PART] = "part",
      [RULE_RESUME] = "resume", [RULE_COUNT] = "count", [RULE_COUNTER] = "counter"};
   const HChar* keyword = parser->keyword = next_word(parser);
   if (!keyword)
      return NULL;
   if (!parser->has_header)
      return parse_header(parser);
   if (is_word(keyword, "name"))
      return parse_name(parser);
   if (is_word(keyword, "requires"))
      return parse_requires(parser);
   if (is_word(keyword, "version"))
      return parse_variant(parser, parser->description->versions);
   if (is_word(keyword, "mode"))
      return parse_variant(parser, parser->description->modes);
   if (is_word(keyword, "symbols"))
      return parse_symbols(parser);
   for (RuleKind kind = RULE_PHASE; kind < COUNT_OF(rule_keywords); kind++)
      if (is_word(keyword, rule_keywords[kind]))
         return parse_rule(parser, kind);
   return text_format("'%s' is not one of: name, requires, version, mode, symbols, phase, inner, "
                      "part, resume, count, counter",
                      keyword);
}

static HChar* check_whole(const Parser* parser)
{
   const Description* description = parser->description;
   Bool has_phase = False;
   FOR_EACH (const Rule, rule, description->rules)
      has_phase |= rule->kind == RULE_PHASE;
   const HChar* missing = !parser->has_header                       ? HEADER
                          : !description->name                      ? "name"
                          : VG_(sizeXA)(description->required) == 0 ? "requires"
                          : !has_phase                              ? "phase"
                                                                    : NULL;
   return missing ? text_format("there is no '%s' line", missing) : NULL;
}

HChar* description_parse(Description* description, const HChar* text, SizeT size)
{
   *description = (Description){.required = NEW_ARRAY(HChar*),
                                .versions = NEW_ARRAY(Variant),
                                .modes = NEW_ARRAY(Variant),
                                .rules = NEW_ARRAY(Rule)};
   if (size > MAX_DESCRIPTION_SIZE)
      return text_format("it is larger than the limit of %d bytes", MAX_DESCRIPTION_SIZE);
   if (VG_(strnlen)(text, size) != size)
      return text_format("it is not UTF-8 text");
   description->text = VG_(calloc)("gccost.description", size + 1, 1);
   HChar* line = VG_(memcpy)(description->text, text, size);
   if (text_starts_with(line, "\xef\xbb\xbf"))
      line += 3;

   Parser parser = {.description = description};
   for (UInt number = 1; *line; number++) {
      HChar* end = line + VG_(strcspn)(line, "\r\n");
      parser.rest = line;
      line = end + (*end == '\0' ? 0 : text_starts_with(end, "\r\n") ? 2 : 1);
      *end = '\0';
      HChar* problem = parse_line(&parser);
      if (problem) {
         HChar* located = text_format("line %u: %s", number, problem);
         VG_(free)(problem);
         return located;
      }
   }
   return check_whole(&parser);
}

void description_release(Description* description)
{
   VG_(deleteXA)(description->required);
   VG_(deleteXA)(description->versions);
   VG_(deleteXA)(description->modes);
   VG_(deleteXA)(description->rules);
   VG_(free)((void*)description->name);
   VG_(free)(description->text);
}
