// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/sites.h"

#include "base/arena.h"

#include "pub_tool_hashtable.h"

static VgHashTable* table;
static XArray* sites;     // Site*, by id
static XArray* libraries; // const HChar*

static Word site_differs(const void* a, const void* b)
{
   const Site *x = a, *y = b;
   if (x->position.file != y->position.file || x->position.line != y->position.line)
      return 1;
   return x->name || y->name ? !VG_STREQ(x->name, y->name) : x->function != y->function;
}

void site_assign(Spot* spot, const HChar* name, Position position, const Context* context)
{
   UWord owner = name ? VG_(adler32)(1, (const UChar*)name, VG_(strlen)(name)) : spot->function->id;
   Site query = {.key = (owner * 1021 + position.file) * 8191 + position.line,
                 .function = spot->function,
                 .name = name,
                 .position = position,
                 .first = {spot, context}};
   SpotData* data = spot_data(spot);
   tl_assert(!data->site);
   data->site = VG_(HT_gen_lookup)(table, &query, site_differs);
   if (data->site && !data->site->first.context)
      data->site->first = query.first;
   if (data->site)
      return;
   Site* site = data->site = arena_allocate(sizeof(Site), sizeof(UWord));
   *site = query;
   site->name = name ? VG_(strdup)("gccost.sites", name) : NULL;
   site->id = (UInt)VG_(addToXA)(sites, &site);
   VG_(HT_add_node)(table, site);
}

Spot* spot_new_outside_code(const HChar* name)
{
   Spot* spot = code_new_spot(function_root(), function_root()->position);
   site_assign(spot, name, spot->position, NULL);
   return spot;
}

Spot* spot_add_next_block(Spot* spot, Position position)
{
   return spot_data(spot)->next_block = code_new_spot(spot->function, position);
}

Spot* spot_add_inlined_call(Spot* spot, Position position)
{
   return spot_data(spot)->inlined_call = code_new_spot(spot->function, position);
}

void sites_init(void)
{
   if (table)
      return;
   table = VG_(HT_construct)("gccost.sites");
   sites = NEW_ARRAY(Site*);
   site_assign(code_whole_spot(function_root()), NULL, function_root()->position, NULL);
}

UInt site_count(void)
{
   return (UInt)VG_(sizeXA)(sites);
}

Site* site_with_id(UInt id)
{
   return *(Site**)VG_(indexXA)(sites, id);
}

const HChar* site_name(const Site* site, const Name* names)
{
   return site->id == 0 ? "(no owner)" : site->name ? site->name : names[site->function->id].text;
}

// Library code does, and so does C code beneath a stub: a helper, or a library that the stub binds.
static Bool works_for_caller(const Edge* edge)
{
   return edge->callee->is_library ||
          (edge->outer_role == ROLE_FOREIGN && edge->role == ROLE_FOREIGN);
}

const Context* site_context_now(void)
{
   return context_without(works_for_caller);
}

void sites_add_library(const HChar* name)
{
   if (!libraries)
      libraries = NEW_ARRAY(HChar*);
   VG_(addToXA)(libraries, &name);
}

// Ignores letter case, since a library's package and its module often differ in that alone.
Bool site_name_is_in_library(const HChar* readable_name)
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
