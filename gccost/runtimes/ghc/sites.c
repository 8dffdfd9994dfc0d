// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ghc/sites.h"

#include "runtimes/ghc/info_map.h"
#include "runtimes/ghc/names.h"
#include "runtimes/heap_events.h"
#include "runtimes/survivors/site_callers.h"

// A new string. A worker, $wf, is the body of the user's f.
static HChar* name_in_source(const Symbol* symbol)
{
   HChar* name = symbol && symbol->is_code ? ghc_readable_name(symbol->name) : NULL;
   HChar* mark = name ? VG_(strstr)(name, ".$w") : NULL;
   if (mark)
      VG_(memmove)(mark + 1, mark + 3, VG_(strlen)(mark + 3) + 1);
   return name;
}

// Whether the code has a jump into the range, or an address in it.
static Bool refers_to(const Symbol* symbol, const Binary* binary, Range linked)
{
   enum { SHORT_JUMP = 0xeb };
   for (Addr at = symbol->address; at < symbol->address + symbol->size; at++) {
      Long wide, narrow, before;
      if (!guest_read_integer(at + binary->bias, -4, &wide) ||
          !guest_read_integer(at + binary->bias, -1, &narrow) ||
          !guest_read_integer(at + binary->bias - 1, 1, &before))
         return False;
      if (range_contains(linked, (Addr)wide) ||
          (at + 4 <= symbol->address + symbol->size && wide != 0 &&
           range_contains(linked, at + 4 + wide)) ||
          (before == SHORT_JUMP && range_contains(linked, at + 1 + narrow)))
         return True;
   }
   return False;
}

// Only what a module exports has a symbol. GHC puts other code before the function that uses it,
// but for a loop that has been floated out of one, which may follow it.
static HChar* name_of_local_code(const Function* function, Bool has_line)
{
   enum { MOST_PASSED = 64 };
   const Symbol* symbol = binary_symbols_from(function->binary, function->linked.start);
   const Symbol* earlier = symbol != binary_symbols_from(function->binary, 0) ? symbol - 1 : NULL;
   Bool is_earliers = earlier && symbol != binary_symbols_end(function->binary) &&
                      refers_to(earlier, function->binary, function->linked) &&
                      !refers_to(symbol, function->binary, function->linked);
   HChar* next = is_earliers ? name_in_source(earlier) : NULL;
   for (UInt n = 0; !next && symbol != binary_symbols_end(function->binary) && n < MOST_PASSED; n++)
      next = name_in_source(symbol++);
   if (!next)
      return text_format("(no name)");
   HChar* own = next + ghc_modules_length(next);
   own[-1] = '\0';
   HChar* name =
      has_line ? text_format("%s.(local)", next) : text_format("%s.(near %s)", next, own);
   VG_(free)(next);
   return name;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   const Context** first = first_context_of(edge->callee);
   if (!*first && edge->spot->function->jumps && edge->spot == edge->spot->function->whole_spot)
      *first = context_with_call(context_current(), edge, False);
}

// A site is known by its name, which several functions may share. It takes the callers of its
// first.
void ghc_site_find_context(Site* site)
{
   site->first.context = *first_context_of(site->first.spot->function);
}

void ghc_sites_init(void)
{
   edges_observe(STAGE_READ, on_edge);
}

// C's start-up code ends with a symbol that has no size, and so takes in the first module's code.
static Bool has_own_name(const Function* function)
{
   return function->name && !function_is_named(function, "frame_dummy");
}

// `mapped` may be NULL.
static Spot* new_spot(Function* function, Position position, const Provenance* mapped,
                      const HChar* made)
{
   HChar* owner = mapped && mapped->label[0] ? text_format("%s.%s", mapped->module, mapped->label)
                                             : name_in_source(function->symbol);
   position = mapped ? mapped->position : position;
   if (!owner)
      owner = has_own_name(function) ? text_format("%s", function->name)
                                     : name_of_local_code(function, position.line > 0);
   HChar* name = text_make_printable(text_format("%s [%s]", owner, made));
   Spot* spot = code_new_spot(function, position);
   site_assign(spot, name, position, NULL);
   VG_(free)(name);
   VG_(free)(owner);
   return spot;
}

Site* ghc_site_of_allocation(Placement place, Addr instruction, Addr info, ClosureType type)
{
   static const HChar* const words_for[N_BLOCK_KINDS] = {
      [BLOCK_RECORD] = "constructor", [BLOCK_CLOSURE] = "function", [BLOCK_THUNK] = "thunk",
      [BLOCK_STRING] = "array",       [BLOCK_ARRAY] = "array",      [BLOCK_ABSTRACT] = "variable"};
   HChar* constructor = type.kind == BLOCK_RECORD ? ghc_constructor_name(info) : NULL;
   Provenance mapped;
   Bool is_mapped = ghc_find_provenance(place.function->binary, info, &mapped);
   Spot* spot = new_spot(place.function, position_of(instruction), is_mapped ? &mapped : NULL,
                         constructor ? constructor : words_for[type.kind]);
   VG_(free)(constructor);
   return spot_site(spot);
}

Spot* ghc_spot_of_request(const Edge* call)
{
   static XArray* spots; // Spot*, by function id
   Function* caller = call->spot->function;
   spots = spots ? spots : NEW_ARRAY(Spot*);
   Spot** spot = ARRAY_SLOT(Spot*, spots, caller->id);
   if (!*spot)
      *spot = new_spot(caller, call->spot->position, NULL, "collection");
   return *spot;
}

// Only code that has been reached has a place in the call graph.
static Bool has_run(Addr code, const Binary* binary)
{
   return binary_mapping_at(code).binary == binary &&
          *first_context_of(function_at(code).function) != NULL;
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
      site = spot_site(spot_of_stacks());
   else if (resumption && has_run(resumption, caller->binary))
      site = spot_site(
         new_spot(function_at(resumption).function, position_of(resumption), NULL, "array"));
   else
      site = heap_control->site_of(call->spot);
   if (site->first.spot->function == caller && !site->first.context)
      site->first.context = context_current()->caller;
   *known = (__typeof__(*known)){call, resumption, site};
   return site;
}
