// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/described/runtime.h"

#include "runtimes/heap_events.h"

static const RuntimeModule* const* modules;
static XArray* runtimes; // Runtime*
static const Runtime* own;

void runtimes_init(const RuntimeModule* const* table)
{
   modules = table;
   runtimes = NEW_ARRAY(Runtime*);
}

const RuntimeModule* runtime_module_for(const Description* description)
{
   const RuntimeModule* const* module = modules;
   while (*module && !text_equals((*module)->name, description->name))
      module++;
   return *module;
}

// The highest is the program's own. A C program that links libgc but never collects should not be
// called a libgc program ahead of one that does, and so use ranks above place. A stripped
// executable counts as in use, since its collections cannot be seen.
static UInt rank(const Runtime* runtime)
{
   Bool is_executable = runtime->binary->image.is_executable;
   Bool is_in_use = runtime->has_collected || (is_executable && !runtime->is_measured);
   return runtime->is_attached << 3 | is_in_use << 2 | is_executable << 1 | runtime->is_measured;
}

static void consider_as_own(const Runtime* runtime)
{
   if (!own || rank(runtime) > rank(own))
      own = runtime;
}

void runtime_note_collecting(Runtime* runtime)
{
   runtime->has_collected = True;
   consider_as_own(runtime);
}

const Runtime* runtime_found(void)
{
   return own;
}

const XArray* runtimes_all(void)
{
   return runtimes;
}

void runtimes_add(Runtime* runtime)
{
   VG_(addToXA)(runtimes, &runtime);
   consider_as_own(runtime);
}

Bool runtime_can_measure(const Runtime* runtime, Measure measure)
{
   // Sites that are not ported have been declined, with that as the reason.
   return runtime && runtime->module && runtime->module->can_measure[measure] &&
          (measure == MEASURES_SITES || module_is_ported(runtime->module));
}

static Bool is_recognised(const RuntimeModule* module)
{
   FOR_EACH (const Runtime*, runtime, runtimes)
      if ((*runtime)->module == module)
         return True;
   return False;
}

HChar* runtime_decode_name(const HChar* symbol)
{
   HChar* name = NULL;
   for (const RuntimeModule* const* module = modules; *module && !name; module++)
      if ((*module)->decode_name && ((*module)->has_unmistakable_names || is_recognised(*module)))
         name = (*module)->decode_name(symbol);
   return name;
}

void runtime_decline_sites(const Runtime* runtime, const HChar* why)
{
   if (runtime == runtime_found() && !heap_control)
      heap_listener->give_up(OBSTACLE_UNKNOWN_LAYOUT, why);
}
