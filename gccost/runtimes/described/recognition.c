// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/described/recognition.h"

#include "base/core.h"
#include "engine/translate/probes.h"
#include "runtimes/described/collections.h"
#include "runtimes/described/generations.h"
#include "runtimes/described/lookup.h"
#include "runtimes/described/reactions.h"
#include "runtimes/described/rules.h"
#include "runtimes/heap_events.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_vki.h"

// The build makes a string of each .runtime file.
static const HChar* const built_in[] = {
#include "descriptions.inc"
};

static XArray* candidates; // Description
static Bool is_from_file;
static const Binary* closest;

static void add_built_in(const HChar* choice)
{
   for (UInt i = 0; i < COUNT_OF(built_in); i++) {
      Description description;
      HChar* problem = description_parse(&description, built_in[i], VG_(strlen)(built_in[i]));
      tl_assert2(!problem, "built-in description %u: %s", i, problem);
      if (VG_(strcasecmp)(choice, "auto") == 0 || VG_(strcasecmp)(choice, description.name) == 0)
         VG_(addToXA)(candidates, &description);
      else
         description_release(&description);
   }
}

// A new string such as "cpython, ghc, ".
static HChar* built_in_names(void)
{
   HChar* names = text_format("%s", "");
   for (UInt i = 0; i < COUNT_OF(built_in); i++) {
      Description description;
      description_parse(&description, built_in[i], VG_(strlen)(built_in[i]));
      if (!VG_(strstr)(names, description.name)) {
         HChar* longer = text_format("%s%s, ", names, description.name);
         VG_(free)(names);
         names = longer;
      }
      description_release(&description);
   }
   return names;
}

static HChar* add_file(const HChar* path)
{
   SysRes opened = VG_(open)(path, VKI_O_RDONLY, 0);
   if (sr_isError(opened))
      return text_format("Give auto, none, %sor the path of a runtime description (%s).",
                         built_in_names(), core_error_text(sr_Err(opened)));
   HChar* text = VG_(malloc)("gccost.description", MAX_DESCRIPTION_SIZE + 1);
   Int size = 0, count;
   while ((count = VG_(read)((Int)sr_Res(opened), text + size, MAX_DESCRIPTION_SIZE + 1 - size)) >
          0)
      size += count;
   VG_(close)((Int)sr_Res(opened));

   Description description;
   HChar* problem = count < 0 ? text_format("%s", core_error_text(-count))
                              : description_parse(&description, text, size);
   VG_(free)(text);
   if (problem)
      return text_format("The runtime description cannot be used: %s.", problem);
   VG_(addToXA)(candidates, &description);
   return NULL;
}

HChar* recognition_choose(const HChar* choice)
{
   candidates = NEW_ARRAY(Description);
   is_from_file = False;
   if (VG_(strcasecmp)(choice, "none") == 0)
      return NULL;
   add_built_in(choice);
   is_from_file = VG_(sizeXA)(candidates) == 0;
   return is_from_file ? add_file(choice) : NULL;
}

static UInt count_present(const XArray* names, const Binary* binary)
{
   UInt count = 0;
   FOR_EACH (const HChar*, name, names)
      count += lookup_has(binary, *name);
   return count;
}

static Bool has_all(const XArray* names, const Binary* binary)
{
   FOR_EACH (const HChar*, name, names)
      if (!lookup_has(binary, *name))
         return False;
   return VG_(sizeXA)(names) > 0;
}

static Bool is_stripped_form(const Description* description, const Binary* binary)
{
   return has_all(description->stripped, binary) ||
          (description->signature && binary->image.is_executable && binary->image.is_stripped &&
           lookup_has_text(binary, description->signature));
}

// Sites are charged with all of the GC's cost, so that must be their own runtime's alone. It is too
// late for that if another collector has already run.
static void set_others_aside(const Runtime* own)
{
   FOR_EACH (Runtime*, other, runtimes_all()) {
      if (*other == own || (*other)->is_set_aside)
         continue;
      (*other)->is_set_aside = !(*other)->has_collected;
      if ((*other)->has_collected && heap_listener)
         heap_listener->give_up(
            OBSTACLE_OTHER_COLLECTOR,
            text_format("another collector ran first; add --runtime=%s", own->module->name));
   }
}

static void offer_sites(Runtime* runtime)
{
   if (module_is_ported(runtime->module))
      runtime->module->offer_sites(runtime);
   else
      runtime_decline_sites(runtime, "this runtime's heap is not read on " ARCHITECTURE);
}

static void adopt(const Description* description, Binary* binary, Bool has_symbols)
{
   const RuntimeModule* module = runtime_module_for(description);
   Bool needs_module = module && module->attach && (has_symbols || module->identify);
   Runtime* runtime = NEW(Runtime);
   *runtime = (Runtime){description, lookup_variant(binary, description->versions),
                        lookup_variant(binary, description->modes), binary, module};
   runtime->is_attached = needs_module && !(runtime_found() && runtime_found()->is_attached);
   runtime->is_measured = needs_module
                             ? runtime->is_attached
                             : has_symbols || reactions_probes_suffice(description, binary);
   if (runtime->is_attached && module->identify)
      module->identify(runtime);
   runtimes_add(runtime);
   collections_adopt(runtime);
   generations_adopt(runtime);
   rules_adopt(runtime);
   if (runtime->is_measured)
      reactions_adopt(runtime);
   ULong count;
   if (has_symbols && module && module->count_collections &&
       !collections_count_of(runtime, COLLECTION_MAJOR, &count))
      module->count_collections(runtime);
   if (runtime->is_attached)
      module->attach(binary, runtime->version);
   if (runtime->is_measured && module && module->offer_sites && heap_listener)
      offer_sites(runtime);
   if (runtime_found()->is_attached && runtime_found()->module->counts_others_as_foreign)
      set_others_aside(runtime_found());
}

// Descriptions with one name are alternatives. A module may have given its runtime another name.
static Bool is_adopted(const Description* description, const Binary* binary)
{
   FOR_EACH (const Runtime*, runtime, runtimes_all())
      if ((*runtime)->binary == binary &&
          (text_equals((*runtime)->description->name, description->name) ||
           ((*runtime)->module && (*runtime)->module == runtime_module_for(description))))
         return True;
   return False;
}

static void on_load(Binary* binary)
{
   const Description* first = array_begin(candidates);
   Bool is_stripped[VG_(sizeXA)(candidates) + 1];
   VG_(memset)(is_stripped, False, sizeof is_stripped);
   FOR_EACH (const Description, description, candidates) {
      is_stripped[description - first] = is_stripped_form(description, binary);
      if (is_stripped[description - first] && lookup_first_missing(binary, description))
         binary_read_debug_symbols(binary);
   }
   FOR_EACH (const Description, description, candidates)
      if (!is_adopted(description, binary) && !lookup_first_missing(binary, description))
         adopt(description, binary, True);
   FOR_EACH (const Description, description, candidates)
      if (!is_adopted(description, binary) && is_stripped[description - first])
         adopt(description, binary, False);

   if (is_from_file && count_present(first->required, binary) >
                          (closest ? count_present(first->required, closest) : 0))
      closest = binary;
}

void recognition_init(const RuntimeModule* const* modules)
{
   runtimes_init(modules);
   probes_init();
   collections_init();
   rules_init();
   binaries_observe_load(on_load);
}

const Description* recognition_users_description(const Binary** closest_binary)
{
   *closest_binary = closest;
   return is_from_file ? array_begin(candidates) : NULL;
}
