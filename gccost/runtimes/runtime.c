// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/runtime.h"

#include "engine/core.h"
#include "runtimes/collections.h"
#include "runtimes/heap_events.h"
#include "runtimes/ocaml/names.h"
#include "runtimes/ocaml/ocaml.h"
#include "runtimes/rules.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_vki.h"

// The build makes a string of each .runtime file.
static const HChar* const built_in[] = {
#include "descriptions.inc"
};

static XArray* candidates; // Description
static Runtime found;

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

static HChar* add_file(const HChar* path)
{
   SysRes opened = VG_(open)(path, VKI_O_RDONLY, 0);
   if (sr_isError(opened))
      return text_format("Give auto, none, ocaml, or the path of a runtime description (%s).",
                         core_error_text(sr_Err(opened)));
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

HChar* runtime_choose(const HChar* choice)
{
   candidates = NEW_ARRAY(Description);
   if (VG_(strcasecmp)(choice, "none") == 0)
      return NULL;
   add_built_in(choice);
   return VG_(sizeXA)(candidates) > 0 ? NULL : add_file(choice);
}

static Bool describes(const Description* description, const Object* object)
{
   FOR_EACH (const HChar*, symbol, description->required)
      if (!object_find_symbol(object, *symbol))
         return False;
   return True;
}

static const HChar* first_variant(const XArray* variants, const Object* object)
{
   FOR_EACH (const Variant, variant, variants)
      if (object_find_symbol(object, variant->symbol))
         return variant->label;
   return NULL;
}

static void on_load(Object* object)
{
   FOR_EACH (const Description, description, candidates) {
      if (found.description || !describes(description, object))
         continue;
      found = (Runtime){description, first_variant(description->versions, object),
                        first_variant(description->modes, object), object};
      rules_adopt(description, object);
      collections_adopt(description, object);
      if (text_equals(description->name, "ocaml"))
         ocaml_attach(object, found.version);
      else if (heap_listener)
         heap_listener->give_up("the layout of this runtime's heap is not known");
   }
}

void runtime_init(void)
{
   rules_init();
   objects_observe_load(on_load);
}

const Runtime* runtime_found(void)
{
   return found.description ? &found : NULL;
}

HChar* runtime_decode_name(const HChar* symbol)
{
   return ocaml_readable_name(symbol);
}
