// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/symbols/naming.h"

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

static void free_name(UWord name)
{
   VG_(free)((void*)name);
}

static WordFM* new_name_counts(void)
{
   return VG_(newFM)(VG_(malloc), "gccost.names", VG_(free), compare_text_keys);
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

static void add_ordinal(Name* name, UWord ordinal)
{
   if (ordinal > 1) {
      HChar* longer = text_format("%s#%lu", name->text, ordinal);
      VG_(free)(name->text);
      *name = (Name){longer, 0};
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

static void number_candidates(const XArray* candidates, Bool clones, WordFM* counts, Name* names,
                              NameDecoder decode)
{
   const Candidate* previous = NULL;
   FOR_EACH (const Candidate, candidate, candidates) {
      Bool is_alias = previous && previous->address == candidate->address && !candidate->function;
      previous = candidate;
      if (is_alias || is_clone(candidate->name) != clones)
         continue;
      HChar* text = readable(candidate->name, decode);
      UInt ordinal = (UInt)claim(counts, text);
      if (candidate->function)
         names[candidate->function->id] = (Name){text, ordinal > 1 ? ordinal : 0};
      else
         VG_(free)(text);
   }
}

static void show_needed_ordinals(const XArray* candidates, Name* names)
{
   WordFM* counts = new_name_counts();
   FOR_EACH (const Candidate, candidate, candidates)
      if (candidate->function)
         claim(counts, names[candidate->function->id].text);
   FOR_EACH (const Candidate, candidate, candidates) {
      Name* name = candidate->function ? &names[candidate->function->id] : NULL;
      UWord count;
      if (name && VG_(lookupFM)(counts, NULL, &count, (UWord)name->text) && count > 1)
         add_ordinal(name, name->hidden_ordinal);
   }
   VG_(deleteFM)(counts, free_name, NULL);
}

static HChar* name_by_address(const Function* function)
{
   if (!function->binary->path)
      return text_format("(generated code)");
   const HChar* file = binary_base_name(function->binary);
   return text_make_printable(text_format("%s+0x%lx", file, function->linked.start));
}

static void name_binary(const Binary* binary, Name* names, const Bool* wanted, NameDecoder decode)
{
   XArray* candidates = NEW_ARRAY(Candidate);
   for (UInt id = 0; id < function_count(); id++) {
      const Function* function = function_with_id(id);
      if (!wanted[id] || function->binary != binary)
         continue;
      if (function->name)
         VG_(addToXA)(candidates, &(Candidate){function->linked.start, function->name, function});
      else
         names[id].text = name_by_address(function);
   }
   FOR_EACH (const Symbol, symbol, binary->image.symbols)
      if (symbol->is_code && symbol == function_symbol_at(binary, symbol->address))
         VG_(addToXA)(candidates, &(Candidate){symbol->address, symbol->name, NULL});
   VG_(setCmpFnXA)(candidates, compare_candidates);
   VG_(sortXA)(candidates);

   WordFM* counts = new_name_counts();
   // A function is numbered before its copies.
   number_candidates(candidates, False, counts, names, decode);
   number_candidates(candidates, True, counts, names, decode);
   VG_(deleteFM)(counts, free_name, NULL);
   show_needed_ordinals(candidates, names);
   VG_(deleteXA)(candidates);
}

// Some readers know a function by its name and source file alone. The one that ran last keeps the
// plain name, since the first is in the dynamic linker, which has private copies of libc's.
static void separate_binaries(Name* names)
{
   WordFM* counts = new_name_counts();
   for (UInt id = function_count(); id-- > 0;) {
      Name* name = &names[id];
      if (!name->text)
         continue;
      const Function* function = function_with_id(id);
      HChar* key = text_format("%u:%s", function->position.file, name->text);
      if (claim(counts, key) > 1) {
         add_ordinal(name, name->hidden_ordinal);
         HChar* longer = text_format("%s (%s)", name->text, binary_base_name(function->binary));
         VG_(free)(name->text);
         name->text = text_make_printable(longer);
         add_ordinal(name, claim(counts, name->text));
      }
      VG_(free)(key);
   }
   VG_(deleteFM)(counts, free_name, NULL);
}

void names_assign(Name* names, const Bool* wanted, NameDecoder decode)
{
   for (UInt id = 0; id < function_count(); id++)
      if (wanted[id] && !names[id].text)
         name_binary(function_with_id(id)->binary, names, wanted, decode);
   separate_binaries(names);
}
