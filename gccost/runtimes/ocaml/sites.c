// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/sites.h"

#include "engine/stacks/backtrace.h"
#include "runtimes/ocaml/abi/descriptors.h"
#include "runtimes/ocaml/abi/names.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/library.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/own_lines.h"
#include "runtimes/ocaml/stub_sites.h"

// What starts a process or a thread, and so is beneath everything.
static Bool is_start_up_code(const Function* function)
{
   const HChar* file = binary_base_name(function->binary);
   return text_starts_with(file, "libc.") || text_starts_with(file, "ld-linux") ||
          text_starts_with(file, "libpthread.") || VG_STREQ(function->name, "main") ||
          (function->name && function->name[0] == '_' && function->binary == ocaml_abi.runtime &&
           (text_equals(function->name, "_start") || text_starts_with(function->name, "__libc_")));
}

// The frame table writes "Stdlib__List.map", which is a symbol but for its prefix and its stamp.
static HChar* readable_definition(const HChar* definition)
{
   HChar* symbol = text_format("caml%s_0", definition);
   HChar* name = ocaml_readable_name(symbol);
   VG_(free)(symbol);
   return text_make_printable(name ? name : text_format("%s", definition));
}

// The frame table has a path as the compiler was given it, such as src/main.ml. Debug information
// has the whole of it, but only for the function's start and the innermost of the inlined
// `locations`. All of a unit's paths start from one folder, which any path that both have reveals.
static UInt file_id(const HChar* path, const Spot* spot, Addr locations)
{
   const UInt known[] = {spot->function->position.file, spot->position.file};
   Location location = {.file = path, .outer = locations};
   do {
      for (UInt i = 0; i < COUNT_OF(known); i++) {
         UInt id = position_file_beside(known[i], location.file, path);
         if (id != UNKNOWN_FILE)
            return id;
      }
   } while (location.outer && frametable_read_location(location.outer, &location));
   return position_file_in("", path);
}

// Takes the innermost of the inlined locations that is outside the libraries. The others that are
// outside them become its inlined calls.
static Bool assign_from_location(Spot* spot, Addr innermost, const Context* context)
{
   Spot* last = NULL;
   Location location;
   for (Addr address = innermost; address && frametable_read_location(address, &location);
        address = location.outer) {
      HChar* name = readable_definition(location.function);
      if (!ocaml_is_library_name(name)) {
         Position position = {file_id(location.file, spot, innermost), location.line};
         last = last ? spot_add_inlined_call(last, position) : spot;
         last->position = position;
         site_assign(last, location.outer || !spot->function->name ? name : NULL, position,
                     context);
      }
      VG_(free)(name);
   }
   return last != NULL;
}

// Some location in the function that is its own, and not inlined code.
static Bool find_own_location(Range function, Location* location)
{
   Descriptor descriptor;
   Addr address =
      ocaml_descriptor_in(function, &descriptor) ? frametable_location(&descriptor, 0) : 0;
   for (; address && frametable_read_location(address, location); address = location->outer)
      if (!location->outer)
         return True;
   return False;
}

// As in "Main.parse.loop" or "Main.parse.(fun)", where the symbol has only "loop" or a number.
static HChar* definition_of(const Function* function)
{
   Location location = {0};
   Addr bias = function->binary->bias;
   Range range = {function->linked.start + bias, function->linked.end + bias};
   return find_own_location(range, &location) ? readable_definition(location.function) : NULL;
}

// For Map.Make, flambda puts copies of the library's functions in the user's module, as Main.add.
static Bool is_copy_from_library(const HChar* name, const HChar* definition)
{
   const HChar *own = VG_(strrchr)(name, '.'),
               *original = definition ? VG_(strrchr)(definition, '.') : NULL;
   return own && original && text_equals(own, original) && ocaml_is_library_name(definition);
}

static void on_function(Function* function)
{
   Origin origin = ocaml_origin(function);
   if (origin == ORIGIN_OCAML) {
      function->definition = definition_of(function);
      HChar* readable = function->symbol ? ocaml_readable_name(function->symbol->name) : NULL;
      const HChar* name = function->symbol ? readable : function->definition;
      function->is_library =
         !name || ocaml_is_library_name(name) || is_copy_from_library(name, function->definition);
      if (!function->is_library)
         function->position = ocaml_own_start(function);
      VG_(free)(readable);
   } else {
      function->is_library = origin != ORIGIN_INTERPRETER &&
                             (function->glue != GLUE_NONE || ocaml_is_in_runtime(function) ||
                              is_start_up_code(function) ||
                              (function->name && site_name_is_in_library(function->name)));
   }
}

void ocaml_resolve_spot(Spot* spot, const Context* context)
{
   if (spot_site(spot))
      return;
   Origin origin = ocaml_origin(spot->function);
   Descriptor descriptor;
   if (origin == ORIGIN_INTERPRETER) {
      site_assign(spot, "(bytecode)", (Position){UNKNOWN_FILE, 0}, context);
      return;
   }
   if (origin == ORIGIN_OCAML && spot->address) {
      if (ocaml_descriptor_at(spot->address + spot->size, &descriptor) &&
          assign_from_location(spot, frametable_location(&descriptor, 0), context))
         return;
      // A tail call has no descriptor, and nor has a call that cannot collect.
      spot->position = ocaml_own_position(spot);
      // In a stripped program, its neighbours at least give the file.
      Location location;
      if (spot->position.file == UNKNOWN_FILE && find_own_location(spot->function_range, &location))
         spot->position.file = file_id(location.file, spot, 0);
   }
   site_assign(spot, spot->function->name ? NULL : spot->function->definition, spot->position,
               context);
}

Spot* ocaml_allocation_spot(Placement place, Addr address, const Descriptor* descriptor)
{
   Spot* first = code_spot(place, address, 0);
   if (spot_site(first))
      return first;
   // Code is translated just before it runs, so this is the stack that it first runs on.
   const Context* context = site_context_now();
   Position position = first->position;
   Spot* spot = first;
   for (UInt i = 0; i < descriptor->n_blocks; i++) {
      if (i > 0)
         spot = spot_add_next_block(spot, position);
      if (!assign_from_location(spot, frametable_location(descriptor, i), context))
         site_assign(spot, NULL, position, context);
      spot_data(spot)->words = descriptor->block_sizes[i] + 2;
   }
   return first;
}

Culprit ocaml_culprit_now(void)
{
   Culprit culprit = {stack_user_spot(), site_context_now()};
   if (culprit.spot->function == function_root())
      culprit.context = NULL;
   ocaml_resolve_spot(culprit.spot, culprit.context);
   return culprit;
}

// A site needs one context from the start, in case no sample ever lands on it.
static void on_edge(Edge* edge, const Registers* registers)
{
   if (edge->user_spot && ocaml_origin(edge->spot->function) == ORIGIN_INTERPRETER)
      edge->user_spot = code_whole_spot(edge->spot->function);
   if (edge->user_spot && !spot_site(edge->user_spot) && edge->callee->is_library)
      ocaml_resolve_spot(edge->user_spot, site_context_now());
}

void ocaml_sites_init(void)
{
   functions_observe(STAGE_REFINE, on_function);
   ocaml_stub_sites_init();
   edges_observe(STAGE_REFINE, on_edge);
}
