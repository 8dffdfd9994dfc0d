// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/site_names.h"

#include "runtimes/described/runtime.h"

SiteNames site_names_begin(void)
{
   return (SiteNames){VG_(calloc)("gccost.totals", function_count(), sizeof(Bool)),
                      VG_(calloc)("gccost.totals", function_count(), sizeof(Name))};
}

void site_names_want(SiteNames* names, const Site* site)
{
   tl_assert(!names->are_assigned);
   names->is_wanted[site->function->id] = True;
}

void site_names_add(SiteNames* names, Json* json, const Site* site)
{
   if (!names->are_assigned)
      names_assign(names->names, names->is_wanted, runtime_decode_name);
   names->are_assigned = True;
   json_number(json, "id", site->id);
   json_text(json, "function", site_name(site, names->names));
   json_position(json, site->position);
}

void site_names_end(SiteNames* names)
{
   for (UInt id = 0; id < function_count(); id++)
      VG_(free)(names->names[id].text);
   VG_(free)(names->names);
   VG_(free)(names->is_wanted);
}
