// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/cpython/graph.h"

#include "base/core.h"
#include "heap/walker.h"
#include "runtimes/cpython/containers.h"
#include "runtimes/cpython/gc_state.h"
#include "runtimes/cpython/lines.h"
#include "runtimes/cpython/objects.h"

#include "pub_tool_deduppoolalloc.h"

static Addr generations;
static DedupPoolAlloc* module_names;
static Marks namespaces;          // modules and their dictionaries
static XArray *tracked, *modules; // Addr
static UInt* n_referrers;         // by record

typedef struct {
   ULong now, most;
} LocalWords;

static XArray* local_words; // by site

Addr python_generation(UInt generation)
{
   return gc_state_list(generations, generation);
}

Bool python_visit_list(Addr head, void (*visit)(UWord record))
{
   Addr links = head, lagging = head;
   for (UWord n = 1;; n++) {
      links = guest_pointer_at(links) & ~(Addr)LIST_FLAGS;
      if (links == head || (links && links == python_half_tracked()))
         return True;
      Word record =
         links && links != lagging ? python_record_container(links + LINKS_BYTES) : NO_RECORD;
      if (record == NO_RECORD)
         return False;
      visit((UWord)record);
      lagging = n & (n - 1) ? lagging : links; // a loop comes back to it
   }
}

// Each global is a root, so no path may lead through a module or its dictionary.
static void reach(Addr word)
{
   if (python_record_at(word) != NO_RECORD && !marks_have(&namespaces, word))
      walker_reach(word);
}

static void scan(Addr object)
{
   python_scan(object, reach);
   walker.effort += 2;
}

static void note_tracked(UWord record)
{
   Addr object = block_record(record)->address;
   VG_(addToXA)(tracked, &object);
   if (python_module_dictionary(object))
      VG_(addToXA)(modules, &object);
}

static void reach_globals(Addr module, Addr dictionary)
{
   HChar* name = text_make_printable(python_text(python_module_name(module)));
   const void* unit =
      name[0] ? VG_(allocEltDedupPA)(module_names, VG_(strlen)(name) + 1, name) : NULL;
   VG_(free)(name);
   walker_label_roots((RootLabel){ROOT_GLOBAL, NULL, (Addr)unit});
   python_scan(dictionary, reach);
}

static void reach_variables(Addr frame, Spot* spot)
{
   walker_label_roots((RootLabel){ROOT_STACK, spot});
   python_scan_frame(frame, reach);
}

static void count_referrer(Addr word)
{
   Word record = python_record_at(word);
   if (record != NO_RECORD)
      n_referrers[record]++;
}

static void drain(void)
{
   void (*keeps_root)(Addr block, Bool is_c) = walker.divert;
   walker.divert = NULL;
   walker_drain();
   walker.divert = keeps_root;
}

// What is left is garbage in cycles, unless something that is no container refers to it.
static void reach_from_outside(void)
{
   SizeT size = (block_records.count + 1) * sizeof(UInt);
   n_referrers = core_map_zeroed(size);
   FOR_EACH (const Addr, object, tracked)
      python_scan(*object, count_referrer);
   walker_label_roots((RootLabel){ROOT_OUTSIDE});
   FOR_EACH (const Addr, object, tracked) {
      Word record = walker_has_reached(*object) ? NO_RECORD : python_record_at(*object);
      if (record != NO_RECORD && (UInt)guest_pointer_at(*object) > n_referrers[record])
         walker_reach(*object);
   }
   core_unmap(n_referrers, size);
}

static void mark_namespace(Addr object)
{
   marks_set(&namespaces, object);
   marks_set(&walker.marks, object);
}

// Leaves in `tracked` only those that have not been reached.
static void drop_reached(void (*note)(Addr object))
{
   drain();
   Addr *first = array_begin(tracked), *kept = first;
   FOR_EACH (const Addr, object, tracked) {
      if (!walker_has_reached(*object))
         *kept++ = *object;
      else if (note)
         note(*object);
   }
   VG_(dropTailXA)(tracked, VG_(sizeXA)(tracked) - (kept - first));
}

static void count_local(Addr object)
{
   Word index = python_record_at(object);
   if (index == NO_RECORD)
      return;
   LocalWords* words = ARRAY_SLOT(LocalWords, local_words, block_record(index)->site);
   words->now += block_record(index)->words;
   words->most = VG_MAX(words->most, words->now);
}

ULong python_most_local_words(UInt site)
{
   return ARRAY_SLOT(LocalWords, local_words, site)->most;
}

static Bool reach_roots(void)
{
   python_begin_walk();
   marks_clear(&namespaces);
   array_clear(tracked);
   array_clear(modules);
   for (UInt generation = 0; generation <= PERMANENT_GENERATION; generation++)
      if (!python_visit_list(python_generation(generation), note_tracked))
         return False;
   FOR_EACH (const Addr, module, modules) {
      mark_namespace(*module);
      mark_namespace(python_module_dictionary(*module));
   }
   FOR_EACH (const Addr, module, modules)
      reach_globals(*module, python_module_dictionary(*module));
   drop_reached(NULL);
   FOR_EACH (LocalWords, words, local_words)
      words->now = 0;
   python_visit_frames(reach_variables);
   drop_reached(count_local);
   reach_from_outside();
   drop_reached(count_local);
   return True;
}

const HeapGraph python_graph = {reach_roots, scan};

void python_graph_init(Addr first_generation)
{
   generations = first_generation;
   tracked = NEW_ARRAY(Addr);
   modules = NEW_ARRAY(Addr);
   local_words = NEW_ARRAY(LocalWords);
   module_names = VG_(newDedupPA)(1 << 16, 1, VG_(malloc), "gccost.modules", VG_(free));
}
