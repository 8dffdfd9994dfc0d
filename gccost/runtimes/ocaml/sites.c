// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/sites.h"

#include "engine/stacks/stack.h"
#include "runtimes/ocaml/abi/descriptors.h"
#include "runtimes/ocaml/abi/names.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/origin.h"

static Bool is_library_name(const HChar* name)
{
   return text_starts_with(name, "Stdlib.") || text_starts_with(name, "Camlinternal") ||
          text_starts_with(name, "Std_exit.") || source_name_is_in_library(name);
}

// What starts a process or a thread, and so is beneath everything.
static Bool is_start_up_code(const Function* function)
{
   const HChar* file = object_base_name(function->object);
   return text_starts_with(file, "libc.") || text_starts_with(file, "ld-linux") ||
          text_starts_with(file, "libpthread.") || VG_STREQ(function->name, "main") ||
          (function->name && function->name[0] == '_' && function->object == ocaml_layout.runtime &&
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

// The frame table has a path as the compiler was given it. Debug information has the whole of it.
static UInt file_id(const HChar* path, const Site* site)
{
   const UInt candidates[] = {site->position.file, site->function->position.file};
   SizeT length = VG_(strlen)(path);
   for (UInt i = 0; i < COUNT_OF(candidates); i++) {
      const HChar* whole = source_file_name(candidates[i]);
      const HChar* tail = whole + VG_(strlen)(whole) - length;
      if (VG_(strlen)(whole) > length && tail[-1] == '/' && text_equals(tail, path))
         return candidates[i];
   }
   HChar* printable = text_make_printable(text_format("%s", path));
   UInt id = source_file_id(printable);
   VG_(free)(printable);
   return id;
}

// Takes the innermost of the inlined locations that is outside the libraries.
static Bool assign_from_location(Site* site, Addr address, const Context* context)
{
   Location location;
   for (; address && frametable_read_location(address, ocaml_layout.is_5, &location);
        address = location.outer) {
      HChar* name = readable_definition(location.function);
      Bool is_users = !is_library_name(name);
      if (is_users) {
         site->position = (Position){file_id(location.file, site), location.line};
         source_assign(site, location.outer || !site->function->name ? name : NULL, site->position,
                       context);
      }
      VG_(free)(name);
      if (is_users)
         return True;
   }
   return False;
}

// Some location in the function that is its own, and not inlined code.
static Bool find_own_location(Range function, Location* location)
{
   Descriptor descriptor;
   Addr address =
      ocaml_descriptor_in(function, &descriptor) ? frametable_location(&descriptor, 0) : 0;
   for (; address && frametable_read_location(address, ocaml_layout.is_5, location);
        address = location->outer)
      if (!location->outer)
         return True;
   return False;
}

static HChar* name_of_ocaml_function(const Function* function)
{
   Location location;
   Addr bias = function->object->bias;
   if (function->symbol)
      return ocaml_readable_name(function->symbol->name);
   Range range = {function->linked.start + bias, function->linked.end + bias};
   return find_own_location(range, &location) ? readable_definition(location.function) : NULL;
}

static void on_function(Function* function)
{
   Origin origin = ocaml_origin(function);
   if (origin == ORIGIN_OCAML) {
      HChar* name = name_of_ocaml_function(function);
      function->is_library = !name || is_library_name(name);
      VG_(free)(name);
   } else {
      function->is_library = origin != ORIGIN_INTERPRETER &&
                             (function->glue != GLUE_NONE || ocaml_is_in_runtime(function) ||
                              is_start_up_code(function) ||
                              (function->name && source_name_is_in_library(function->name)));
   }
}

void ocaml_resolve_site(Site* site, const Context* context)
{
   if (site->source)
      return;
   Origin origin = ocaml_origin(site->function);
   Descriptor descriptor;
   if (origin == ORIGIN_INTERPRETER) {
      source_assign(site, "(bytecode)", (Position){UNKNOWN_FILE, 0}, context);
      return;
   }
   if (origin == ORIGIN_OCAML && site->address) {
      if (ocaml_descriptor_at(site->address + site->size, &descriptor) &&
          assign_from_location(site, frametable_location(&descriptor, 0), context))
         return;
      // A tail call has no descriptor. In a stripped program, its neighbours at least give the
      // file.
      Location location;
      if (site->position.file == UNKNOWN_FILE && find_own_location(site->function_range, &location))
         site->position.file = file_id(location.file, site);
   }
   source_assign(site, NULL, site->position, context);
}

Site* ocaml_allocation_site(Placement place, Addr address, const Descriptor* descriptor)
{
   Site* first = code_site(place, address, 0);
   if (first->source)
      return first;
   // Code is translated just before it runs, so this is the stack that it first runs on.
   const Context* context = source_context_now();
   Position position = first->position;
   Site* site = first;
   for (UInt i = 0; i < descriptor->n_blocks; i++) {
      if (i > 0)
         site = site->next_block = code_new_site(place.function, position);
      if (!assign_from_location(site, frametable_location(descriptor, i), context))
         source_assign(site, NULL, position, context);
   }
   return first;
}

Culprit ocaml_culprit_now(void)
{
   Culprit culprit = {stack_user_site(), source_context_now()};
   if (culprit.site->function == function_root())
      culprit.context = NULL;
   ocaml_resolve_site(culprit.site, culprit.context);
   return culprit;
}

// A source needs one context from the start, in case no sample ever lands on it.
static void on_edge(Edge* edge, const Registers* registers)
{
   if (edge->user_site && ocaml_origin(edge->site->function) == ORIGIN_INTERPRETER)
      edge->user_site = code_whole_site(edge->site->function);
   if (edge->user_site && !edge->user_site->source && edge->callee->is_library)
      ocaml_resolve_site(edge->user_site, source_context_now());
}

void ocaml_sites_init(void)
{
   functions_observe(on_function);
   edges_observe(on_edge);
}
