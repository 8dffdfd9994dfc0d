// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/sites.h"

#include "pub_tool_hashtable.h"

enum { FIRST_SAMPLE_PERIOD = 1024, SAMPLES_PER_DOUBLING = 8192 };

Long words_until_sample;

static VgHashTable* table;
static XArray* sources;   // Source*, by id
static XArray* libraries; // const HChar*

static Word source_differs(const void* a, const void* b)
{
   const Source *x = a, *y = b;
   if (x->position.file != y->position.file || x->position.line != y->position.line)
      return 1;
   return x->name || y->name ? !VG_STREQ(x->name, y->name) : x->function != y->function;
}

static const Function* stub_in(const Context* context)
{
   while (context && context->edge->outer_role == ROLE_FOREIGN &&
          context->edge->role == ROLE_FOREIGN)
      context = context->caller;
   return context && context->edge->role == ROLE_FOREIGN ? context->edge->callee : NULL;
}

void source_assign(Site* site, const HChar* name, Position position, const Context* context)
{
   UWord owner = name ? VG_(adler32)(1, (const UChar*)name, VG_(strlen)(name)) : site->function->id;
   Source query = {.key = (owner * 1021 + position.file) * 8191 + position.line,
                   .function = site->function,
                   .name = name,
                   .position = position,
                   .first = {site, context}};
   site->source = VG_(HT_gen_lookup)(table, &query, source_differs);
   if (site->source)
      return;
   Source* source = site->source = VG_(perm_malloc)(sizeof(Source), sizeof(UWord));
   *source = query;
   source->name = name ? VG_(strdup)("gccost.source", name) : NULL;
   source->stub = stub_in(context);
   source->id = (UInt)VG_(addToXA)(sources, &source);
   VG_(HT_add_node)(table, source);
}

void sources_init(void)
{
   table = VG_(HT_construct)("gccost.sources");
   sources = NEW_ARRAY(Source*);
   source_assign(code_whole_site(function_root()), NULL, function_root()->position, NULL);
}

UInt source_count(void)
{
   return (UInt)VG_(sizeXA)(sources);
}

Source* source_with_id(UInt id)
{
   return *(Source**)VG_(indexXA)(sources, id);
}

const HChar* source_name(const Source* source, const Name* names)
{
   return source->id == 0 ? "(no owner)"
          : source->name  ? source->name
                          : names[source->function->id].text;
}

const Context* source_context_now(void)
{
   const Context* context = context_current();
   while (context && context->edge->callee->is_library)
      context = context->caller;
   return context;
}

// The gaps are random, so that a loop cannot keep in step with them.
ULong source_take_sample(void)
{
   static UInt seed = 1;
   static ULong n_samples;
   ULong period = (ULong)FIRST_SAMPLE_PERIOD << VG_MIN(n_samples++ / SAMPLES_PER_DOUBLING, 20);
   ULong weight = period + (ULong)-words_until_sample;
   words_until_sample = (Long)((VG_(random)(&seed) >> 8) * 2 * period >> 24);
   return weight;
}

void sources_add_library(const HChar* name)
{
   if (!libraries)
      libraries = NEW_ARRAY(HChar*);
   VG_(addToXA)(libraries, &name);
}

// Ignores letter case, since a library's package and its module often differ in that alone.
Bool source_name_is_in_library(const HChar* readable_name)
{
   if (!libraries)
      return False;
   FOR_EACH (const HChar*, library, libraries) {
      SizeT length = VG_(strlen)(*library);
      if (VG_(strncasecmp)(readable_name, *library, length) == 0 &&
          (readable_name[length] == '.' || readable_name[length] == '\0'))
         return True;
   }
   return False;
}
