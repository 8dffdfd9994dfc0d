// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ghc/sites.h"

#include "runtimes/ghc/names.h"
#include "runtimes/heap_events.h"

// GHC lays out a function's local closures, which have no symbols, just before it.
static HChar* top_level_name(const Function* function)
{
   enum { MOST_PASSED = 64 };
   const Binary* binary = function->binary;
   const Symbol* symbol = binary_symbols_from(binary, function->linked.start);
   for (UInt n = 0; symbol != binary_symbols_end(binary) && n < MOST_PASSED; symbol++, n++) {
      HChar* name = symbol->is_code ? ghc_readable_name(symbol->name) : NULL;
      if (name)
         return name;
      if (function->name && text_starts_with(function->name, "stg_"))
         break;
   }
   return text_format("%s", function->name ? function->name : "(no name)");
}

// A worker, $wf, is the body of the user's f.
static void drop_worker_mark(HChar* name)
{
   HChar* mark = VG_(strstr)(name, ".$w");
   if (mark)
      VG_(memmove)(mark + 1, mark + 3, VG_(strlen)(mark + 3) + 1);
}

static Site* new_site(Function* function, Position position, const HChar* made)
{
   HChar* owner = top_level_name(function);
   drop_worker_mark(owner);
   HChar* name = text_make_printable(text_format("%s [%s]", owner, made));
   Spot* spot = code_new_spot(function, position);
   site_assign(spot, name, position, NULL);
   VG_(free)(name);
   VG_(free)(owner);
   return spot_site(spot);
}

Site* ghc_site_of_allocation(Placement place, Addr instruction, Addr info, ClosureType type)
{
   static const HChar* const words_for[N_BLOCK_KINDS] = {
      [BLOCK_RECORD] = "constructor", [BLOCK_CLOSURE] = "function", [BLOCK_THUNK] = "thunk",
      [BLOCK_STRING] = "array",       [BLOCK_ARRAY] = "array",      [BLOCK_ABSTRACT] = "variable"};
   HChar* constructor = type.kind == BLOCK_RECORD ? ghc_constructor_name(info) : NULL;
   Site* site = new_site(place.function, position_of(instruction),
                         constructor ? constructor : words_for[type.kind]);
   VG_(free)(constructor);
   return site;
}

static Site* site_of_stacks(void)
{
   static Spot* spot;
   if (!spot) {
      spot = code_new_spot(function_root(), function_root()->position);
      site_assign(spot, "(the stack)", spot->position, NULL);
      spot_site(spot)->is_stack = True;
   }
   return spot_site(spot);
}

Site* ghc_site_of_primitive(const Edge* call, Addr resumption)
{
   static struct {
      const Edge* call;
      Addr resumption;
      Site* site;
   } recent[1024];
   Function* caller = call->spot->function;
   Bool is_primitive = caller->name && text_starts_with(caller->name, "stg_");
   resumption = is_primitive ? resumption : 0;
   __typeof__(&recent[0]) known = &recent[((UWord)call / 64 + resumption / 8) % COUNT_OF(recent)];
   if (known->call == call && known->resumption == resumption)
      return known->site;

   Site* site;
   if (function_is_named(caller, "threadStackOverflow"))
      site = site_of_stacks();
   else if (resumption && binary_mapping_at(resumption).binary == caller->binary)
      site = new_site(function_at(resumption).function, position_of(resumption), "array");
   else
      site = heap_control->site_of(call->spot);
   *known = (__typeof__(*known)){call, resumption, site};
   return site;
}
