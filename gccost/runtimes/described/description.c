// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/described/description.h"

#define HEADER "gccost-runtime"
#define COLLECTION_NAMES "minor, major, compactions"

typedef struct {
   Description* description;
   const HChar* keyword;
   HChar* rest; // of the line
   UInt line;
   Bool has_header;
   const HChar* title;
} Parser;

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

// The rest of the line, with single blanks between its words.
static HChar* next_text(Parser* parser)
{
   HChar *text = next_word(parser), *end = text ? text + VG_(strlen)(text) : NULL;
   for (const HChar* word; (word = next_word(parser));) {
      SizeT length = VG_(strlen)(word);
      *end++ = ' ';
      VG_(memmove)(end, word, length + 1);
      end += length;
   }
   return text;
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

static HChar* parse_symbol_list(Parser* parser, XArray* symbols)
{
   const HChar* symbol = next_word(parser);
   if (!symbol)
      return expected(parser, "one or more symbols");
   for (; symbol; symbol = next_word(parser))
      VG_(addToXA)(symbols, &symbol);
   return NULL;
}

static HChar* parse_text(Parser* parser, const HChar** text)
{
   if (*text)
      return text_format("'%s' is given twice", parser->keyword);
   *text = next_text(parser);
   return *text ? NULL : expected(parser, "some text");
}

static HChar* parse_note(Parser* parser)
{
   const HChar* note = NULL;
   HChar* problem = parse_text(parser, &note);
   if (!problem)
      VG_(addToXA)(parser->description->notes, &note);
   return problem;
}

static HChar* parse_variant(Parser* parser, XArray* variants)
{
   Variant variant = {BY_SYMBOL};
   variant.label = next_word(parser);
   variant.sought = next_word(parser);
   if (!variant.sought || next_word(parser))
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

static Collection next_collection(Parser* parser)
{
   const HChar* word = next_word(parser);
   Collection kind = 0;
   while (kind < N_COLLECTIONS && !is_word(word, collection_name(kind)))
      kind++;
   return kind;
}

static HChar* parse_rule(Parser* parser, RuleKind kind)
{
   Rule rule = {kind, kind == RULE_WORKER ? ROLE_WAIT : ROLE_PROGRAM, .line = parser->line};
   if (kind == RULE_COUNT || kind == RULE_COUNTER) {
      rule.collection = next_collection(parser);
      if (rule.collection == N_COLLECTIONS)
         return expected(parser, "one of: " COLLECTION_NAMES);
   } else if (kind == RULE_PHASE || kind == RULE_INNER || kind == RULE_PART) {
      const HChar* subject = next_word(parser);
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

static Bool read_number(const HChar* word, Long* number)
{
   HChar* end;
   if (!word)
      return False;
   *number = text_starts_with(word, "0x") ? VG_(strtoll16)(word, &end) : VG_(strtoll10)(word, &end);
   return end != word && *end == '\0';
}

static HChar* parse_version_bytes(Parser* parser)
{
   Variant variant = {BY_BYTES, .sought = next_word(parser)};
   if (!read_number(next_word(parser), &variant.major) || variant.major < 0 ||
       !read_number(next_word(parser), &variant.minor) || variant.minor < 0 || next_word(parser))
      return expected(parser, "a constant and two offsets");
   VG_(addToXA)(parser->description->versions, &variant);
   return NULL;
}

static HChar* parse_version_text(Parser* parser)
{
   Variant variant = {BY_TEXT};
   HChar* problem = parse_text(parser, &variant.sought);
   if (!problem)
      VG_(addToXA)(parser->description->versions, &variant);
   return problem;
}

static HChar* parse_need(Parser* parser)
{
   Need need = {next_word(parser)};
   const HChar* word = next_word(parser);
   need.condition = next_word(parser);
   if (!need.choices || (word && (!is_word(word, "if") || !need.condition)) || next_word(parser))
      return expected(parser, "SYMBOL,SYMBOL... and perhaps 'if SYMBOL'");
   VG_(addToXA)(parser->description->needs, &need);
   return NULL;
}

static HChar* parse_operand(Parser* parser, ReactionKind kind, Operand* operand)
{
   static const Long most_arguments[] = {[ON_CALL] = 6, [ON_PROBE] = 12};
   const HChar* word = next_word(parser);
   Long number;
   if (!word || read_number(word, &number))
      return expected(parser, "argN, 'value' or a variable");
   if (VG_(strncasecmp)(word, "arg", 3) == 0 && read_number(word + 3, &number)) {
      if (kind == ON_STORE)
         return text_format("a store has a 'value', and no arguments");
      if (number < 1 || number > most_arguments[kind])
         return text_format("the arguments are arg1 to arg%lld", most_arguments[kind]);
      *operand = (Operand){OPERAND_ARGUMENT, (UInt)number - 1};
   } else if (kind == ON_STORE && is_word(word, "value")) {
      *operand = (Operand){OPERAND_STORED};
   } else {
      *operand = (Operand){OPERAND_VARIABLE, .variable = word};
   }
   return NULL;
}

static HChar* parse_test(Parser* parser, Reaction* reaction)
{
   static const HChar* const relations[] = {"=", "!=", "<", ">", NULL};
   if (reaction->tested.kind != OPERAND_NONE)
      return text_format("'if' is given twice");
   HChar* problem = parse_operand(parser, reaction->kind, &reaction->tested);
   if (problem)
      return problem;
   const HChar* relation = next_word(parser);
   if (!relation || !text_is_among(relation, relations) ||
       !read_number(next_word(parser), &reaction->number))
      return expected(parser, "a test such as 'arg1 = 0', with one of: =, !=, <, >");
   reaction->relation = *relation;
   return NULL;
}

static HChar* parse_clause(Parser* parser, Reaction* reaction)
{
   const HChar* keyword = parser->keyword;
   if (is_word(keyword, "if"))
      return parse_test(parser, reaction);
   if (is_word(keyword, "generation"))
      return parse_operand(parser, reaction->kind, &reaction->generation);
   if (is_word(keyword, "from") && reaction->kind == ON_CALL) {
      reaction->callers = next_word(parser);
      return reaction->callers ? NULL : expected(parser, "a symbol");
   }
   if (is_word(keyword, "in")) {
      reaction->versions = next_word(parser);
      return reaction->versions ? NULL : expected(parser, "versions, such as 5.3,5.4");
   }
   if (is_word(keyword, "count")) {
      Collection kind = next_collection(parser);
      reaction->counts |= 1U << kind;
      return kind < N_COLLECTIONS ? NULL : expected(parser, "one of: " COLLECTION_NAMES);
   }
   if (!is_word(keyword, "phase") && !is_word(keyword, "resume"))
      return text_format("'%s' is not one of: if, in, %sphase, resume, count, generation", keyword,
                         reaction->kind == ON_CALL ? "from, " : "");
   if (reaction->role != N_ROLES)
      return text_format("a line takes one 'phase' or 'resume'");
   if (is_word(keyword, "resume")) {
      reaction->role = ROLE_PROGRAM;
      return NULL;
   }
   const HChar* name = next_word(parser);
   reaction->role = name ? role_named(name) : N_ROLES;
   Bool is_phase = reaction->role != N_ROLES && role_is_phase(reaction->role);
   return is_phase ? NULL : expected(parser, "one of: " PHASE_NAMES);
}

static HChar* parse_subject(Parser* parser, Reaction* reaction)
{
   HChar* subject = next_word(parser);
   reaction->subject = subject;
   if (reaction->kind == ON_CALL)
      return subject ? NULL : expected(parser, "a symbol");
   if (reaction->kind == ON_PROBE)
      return subject && VG_(strchr)(subject, ':') ? NULL : expected(parser, "PROVIDER:NAME");
   HChar* plus = subject ? VG_(strchr)(subject, '+') : NULL;
   if (plus) {
      *plus = '\0';
      reaction->field = plus + 1;
   }
   Long offset;
   if (!subject || !*subject ||
       (plus && (!plus[1] || (VG_(isdigit)(plus[1]) && !read_number(plus + 1, &offset)))))
      return expected(parser, "VARIABLE or VARIABLE+OFFSET");
   return NULL;
}

static HChar* parse_reaction(Parser* parser, ReactionKind kind)
{
   const HChar* keyword = parser->keyword;
   Reaction reaction = {kind, parser->line, .role = N_ROLES};
   HChar* problem = parse_subject(parser, &reaction);
   while (!problem && (parser->keyword = next_word(parser)))
      problem = parse_clause(parser, &reaction);
   if (problem)
      return problem;
   if (reaction.role == N_ROLES && !reaction.counts && reaction.generation.kind == OPERAND_NONE)
      return text_format("'%s' needs one or more of: phase, resume, count, generation", keyword);
   VG_(addToXA)(parser->description->reactions, &reaction);
   return NULL;
}

static HChar* parse_line(Parser* parser)
{
   static const HChar* const rule_keywords[] = {
      [RULE_PHASE] = "phase",   [RULE_INNER] = "inner", [RULE_PART] = "part",
      [RULE_RESUME] = "resume", [RULE_COUNT] = "count", [RULE_COUNTER] = "counter",
      [RULE_WORKER] = "worker", [RULE_FLAT] = "flat",   [RULE_BACKGROUND] = "background"};
   static const HChar* const reaction_keywords[] = {
      [ON_CALL] = "call", [ON_PROBE] = "probe", [ON_STORE] = "store"};
   Description* description = parser->description;
   const HChar* keyword = parser->keyword = next_word(parser);
   if (!keyword)
      return NULL;
   if (!parser->has_header)
      return parse_header(parser);
   if (is_word(keyword, "name"))
      return parse_name(parser);
   if (is_word(keyword, "requires"))
      return parse_symbol_list(parser, description->required);
   if (is_word(keyword, "stripped"))
      return parse_symbol_list(parser, description->stripped);
   if (is_word(keyword, "title"))
      return parse_text(parser, &parser->title);
   if (is_word(keyword, "signature"))
      return parse_text(parser, &description->signature);
   if (is_word(keyword, "remedy"))
      return parse_text(parser, &description->remedy);
   if (is_word(keyword, "uncounted"))
      return parse_text(parser, &description->uncounted);
   if (is_word(keyword, "note"))
      return parse_note(parser);
   if (is_word(keyword, "version"))
      return parse_variant(parser, description->versions);
   if (is_word(keyword, "version-bytes"))
      return parse_version_bytes(parser);
   if (is_word(keyword, "version-text"))
      return parse_version_text(parser);
   if (is_word(keyword, "needs"))
      return parse_need(parser);
   if (is_word(keyword, "mode"))
      return parse_variant(parser, description->modes);
   if (is_word(keyword, "symbols"))
      return parse_symbols(parser);
   for (RuleKind kind = RULE_PHASE; kind < COUNT_OF(rule_keywords); kind++)
      if (is_word(keyword, rule_keywords[kind]))
         return parse_rule(parser, kind);
   for (ReactionKind kind = 0; kind < COUNT_OF(reaction_keywords); kind++)
      if (is_word(keyword, reaction_keywords[kind]))
         return parse_reaction(parser, kind);
   return text_format("'%s' is not one of: name, title, requires, needs, version, "
                      "version-bytes, version-text, mode, symbols, phase, "
                      "inner, part, resume, worker, background, flat, count, counter, call, probe, "
                      "store, stripped, signature, remedy, note, uncounted",
                      keyword);
}

static HChar* check_whole(const Parser* parser)
{
   const Description* description = parser->description;
   Bool has_phase = False;
   FOR_EACH (const Rule, rule, description->rules)
      has_phase |= rule->kind == RULE_PHASE;
   FOR_EACH (const Reaction, reaction, description->reactions)
      has_phase |= reaction_opens_phase(reaction);
   const HChar* missing = !parser->has_header                       ? HEADER
                          : !description->name                      ? "name"
                          : VG_(sizeXA)(description->required) == 0 ? "requires"
                          : !has_phase                              ? "phase"
                                                                    : NULL;
   return missing ? text_format("there is no '%s' line", missing) : NULL;
}

Bool description_list_has(const HChar* list, Bool (*test)(const void* subject, const HChar* word),
                          const void* subject)
{
   for (SizeT length; *list; list += length + (list[length] == ',')) {
      length = VG_(strcspn)(list, ",");
      HChar word[length + 1];
      VG_(memcpy)(word, list, length);
      word[length] = '\0';
      if (test(subject, word))
         return True;
   }
   return False;
}

HChar* description_parse(Description* description, const HChar* text, SizeT size)
{
   *description = (Description){.required = NEW_ARRAY(HChar*),
                                .needs = NEW_ARRAY(Need),
                                .stripped = NEW_ARRAY(HChar*),
                                .versions = NEW_ARRAY(Variant),
                                .modes = NEW_ARRAY(Variant),
                                .rules = NEW_ARRAY(Rule),
                                .reactions = NEW_ARRAY(Reaction),
                                .notes = NEW_ARRAY(HChar*)};
   if (size > MAX_DESCRIPTION_SIZE)
      return text_format("it is larger than the limit of %d bytes", MAX_DESCRIPTION_SIZE);
   if (VG_(strnlen)(text, size) != size)
      return text_format("it is not UTF-8 text");
   description->text = VG_(calloc)("gccost.description", size + 1, 1);
   HChar* line = VG_(memcpy)(description->text, text, size);
   if (text_starts_with(line, "\xef\xbb\xbf"))
      line += 3;

   Parser parser = {.description = description};
   for (parser.line = 1; *line; parser.line++) {
      HChar* end = line + VG_(strcspn)(line, "\r\n");
      parser.rest = line;
      line = end + (*end == '\0' ? 0 : text_starts_with(end, "\r\n") ? 2 : 1);
      *end = '\0';
      HChar* problem = parse_line(&parser);
      if (problem) {
         HChar* located = text_format("line %u: %s", parser.line, problem);
         VG_(free)(problem);
         return located;
      }
   }
   if (parser.title)
      description->title = parser.title;
   return check_whole(&parser);
}

void description_release(Description* description)
{
   VG_(deleteXA)(description->required);
   VG_(deleteXA)(description->needs);
   VG_(deleteXA)(description->versions);
   VG_(deleteXA)(description->modes);
   VG_(deleteXA)(description->rules);
   VG_(deleteXA)(description->stripped);
   VG_(deleteXA)(description->reactions);
   VG_(deleteXA)(description->notes);
   VG_(free)((void*)description->name);
   VG_(free)(description->text);
}
