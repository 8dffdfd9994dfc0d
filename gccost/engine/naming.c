// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/naming.h"

#include "pub_tool_wordfm.h"

SizeT name_length_without_clone(const HChar* name)
{
   static const HChar* const suffixes[] = {".constprop.", ".isra.", ".part.", ".lto_priv."};
   if (!VG_(strstr)(name, ".cold"))
      for (const HChar* dot = VG_(strchr)(name, '.'); dot; dot = VG_(strchr)(dot + 1, '.'))
         for (UInt i = 0; i < COUNT_OF(suffixes); i++)
            if (text_starts_with(dot, suffixes[i]))
               return dot - name;
   return VG_(strlen)(name);
}

static Bool is_clone(const HChar* name)
{
   return name[name_length_without_clone(name)] != '\0';
}

static HChar* readable(const HChar* name, NameDecoder decode)
{
   HChar* text = decode(name);
   if (!text) {
      text = VG_(strdup)("gccost.name", name);
      text[name_length_without_clone(name)] = '\0';
   }
   return text_make_printable(text);
}

static Word compare_names(UWord a, UWord b)
{
   return VG_(strcmp)((const HChar*)a, (const HChar*)b);
}

static void free_name(UWord name)
{
   VG_(free)((void*)name);
}

static WordFM* new_name_counts(void)
{
   return VG_(newFM)(VG_(malloc), "gccost.names", VG_(free), compare_names);
}

// Counts one more use of a name, and returns the number so far.
static UWord claim(WordFM* counts, const HChar* name)
{
   UWord key, count = 0;
   if (!VG_(lookupFM)(counts, &key, &count, (UWord)name))
      key = (UWord)VG_(strdup)("gccost.name", name);
   VG_(addToFM)(counts, key, count + 1);
   return count + 1;
}

static void add_ordinal(HChar** name, UWord ordinal)
{
   if (ordinal > 1) {
      HChar* longer = text_format("%s#%lu", *name, ordinal);
      VG_(free)(*name);
      *name = longer;
   }
}

typedef struct {
   Addr address;
   const HChar* name;
   const Function* function; // NULL unless wanted
} Candidate;

// At one address, the wanted function comes before its own symbol.
static Int compare_candidates(const void* a, const void* b)
{
   const Candidate *x = a, *y = b;
   Int order = compare_words(x->address, y->address);
   return order != 0 ? order : compare_words(!x->function, !y->function);
}

static void number_candidates(const XArray* candidates, Bool clones, WordFM* counts, HChar** names,
                              NameDecoder decode)
{
   const Candidate* previous = NULL;
   FOR_EACH (const Candidate, candidate, candidates) {
      Bool is_alias = previous && previous->address == candidate->address && !candidate->function;
      previous = candidate;
      if (is_alias || is_clone(candidate->name) != clones)
         continue;
      HChar* name = readable(candidate->name, decode);
      add_ordinal(&name, claim(counts, name));
      if (candidate->function)
         names[candidate->function->id] = name;
      else
         VG_(free)(name);
   }
}

static void name_object(const Object* object, HChar** names, const Bool* wanted, NameDecoder decode)
{
   XArray* candidates = NEW_ARRAY(Candidate);
   for (UInt id = 0; id < function_count(); id++) {
      const Function* function = function_with_id(id);
      if (!wanted[id] || function->object != object)
         continue;
      if (function->name)
         VG_(addToXA)(candidates, &(Candidate){function->linked.start, function->name, function});
      else if (object->path)
         names[id] = text_make_printable(
            text_format("%s+0x%lx", object_base_name(object), function->linked.start));
      else
         names[id] = text_format("(generated code)");
   }
   FOR_EACH (const Symbol, symbol, object->image.symbols)
      if (symbol->is_code && symbol == function_symbol_at(object, symbol->address))
         VG_(addToXA)(candidates, &(Candidate){symbol->address, symbol->name, NULL});
   VG_(setCmpFnXA)(candidates, compare_candidates);
   VG_(sortXA)(candidates);

   WordFM* counts = new_name_counts();
   // A function takes the plain name before its copies do.
   number_candidates(candidates, False, counts, names, decode);
   number_candidates(candidates, True, counts, names, decode);
   VG_(deleteFM)(counts, free_name, NULL);
   VG_(deleteXA)(candidates);
}

// Some readers know a function by its name and source file alone. The object that was loaded last
// keeps the plain name, since the first is the dynamic linker with its private copies of libc's.
static void separate_objects(HChar** names)
{
   WordFM* counts = new_name_counts();
   for (UInt id = function_count(); id-- > 0;) {
      if (!names[id])
         continue;
      const Function* function = function_with_id(id);
      HChar* key = text_format("%u:%s", function->position.file, names[id]);
      if (claim(counts, key) > 1) {
         HChar* longer = text_format("%s (%s)", names[id], object_base_name(function->object));
         VG_(free)(names[id]);
         names[id] = text_make_printable(longer);
         add_ordinal(&names[id], claim(counts, names[id]));
      }
      VG_(free)(key);
   }
   VG_(deleteFM)(counts, free_name, NULL);
}

void names_assign(HChar** names, const Bool* wanted, NameDecoder decode)
{
   for (UInt id = 0; id < function_count(); id++)
      if (wanted[id] && !names[id])
         name_object(function_with_id(id)->object, names, wanted, decode);
   separate_objects(names);
}
