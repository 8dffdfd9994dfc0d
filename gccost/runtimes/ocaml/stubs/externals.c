// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/externals.h"

#include "runtimes/ocaml/abi/names.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/stubs/static_data.h"
#include "runtimes/stub_events.h"

static Bool has_name_like(const Function* function, const HChar* const* patterns)
{
   return function->name && ocaml_name_matches(function->name, patterns);
}

Bool ocaml_is_threads_stub(const Function* stub)
{
   return has_name_like(stub, NAMES("caml_thread_initialize", "caml_thread_cleanup",
                                    "caml_thread_new", "caml_thread_self", "caml_thread_id",
                                    "caml_thread_exit", "caml_thread_yield", "caml_thread_join",
                                    "caml_thread_uncaught_exception", "caml_thread_sigmask",
                                    "caml_mutex_*", "caml_condition_*", "caml_wait_signal"));
}

// Nobody tests a binding to cover Unix, Str, threads or the mathematics that Stdlib declares.
static Bool comes_with_ocaml(const Function* stub)
{
   return stub->is_library || text_starts_with(binary_base_name(stub->binary), "libm.") ||
          ocaml_is_threads_stub(stub) ||
          has_name_like(stub, NAMES("unix_*", "caml_unix_*", "caml_thread_*", "re_*_match",
                                    "re_search_*ward", "caml_set_current_thread_name",
                                    "re_replacement_text"));
}

static void consider(const Function* function)
{
   if (function->name && ocaml_origin(function) == ORIGIN_FOREIGN && !comes_with_ocaml(function))
      stub_listener->stub_exists(function);
}

static void consider_address(Addr address)
{
   const NSegment* segment = address >= VKI_PAGE_SIZE ? VG_(am_find_nsegment)(address) : NULL;
   if (!segment || segment->kind != SkFileC || !segment->hasX)
      return;
   Mapping mapping = binary_mapping_at(address);
   const Symbol* symbol = function_symbol_at(mapping.binary, address - mapping.bias);
   if (symbol && symbol->is_code && symbol->is_typed && !symbol->is_private &&
       !ocaml_is_function_symbol(symbol->name) && !ocaml_is_apply_symbol(symbol->name))
      consider(function_at(address).function);
}

// Each unit's data lists the addresses of the externals that it declares.
static void find_in_native_code(const Binary* binary)
{
   const Addr addresses_end = 1UL << USUAL_ADDRESS_BITS;
   ocaml_static_data_add(binary);
   const XArray* segments = ocaml_static_data();
   FOR_EACH (const Range, segment, segments)
      for (Addr at = VG_ROUNDUP(segment->start, sizeof(Addr)); at + sizeof(Addr) <= segment->end;
           at += sizeof(Addr))
         if (*(const Addr*)at < addresses_end && !range_contains(*segment, *(const Addr*)at))
            consider_address(*(const Addr*)at);
}

static void find_in_bytecode(void)
{
   Range entries = ocaml_primitives();
   for (Addr at = entries.start; at < entries.end; at += sizeof(Addr))
      consider_address(*(const Addr*)at);
}

// A stub of a plugin is known only once it runs.
static void on_edge(Edge* edge, const Registers* registers)
{
   static Bool has_started;
   Origin origin = ocaml_origin(edge->callee);
   if (ocaml_is_stub_call(edge))
      consider(edge->callee);
   if (has_started || (origin != ORIGIN_OCAML && !ocaml_is_external_call(edge)))
      return;
   has_started = True;
   if (ocaml_abi.is_native)
      find_in_native_code(edge->callee->binary);
   else
      find_in_bytecode();
}

void ocaml_externals_init(void)
{
   edges_observe(STAGE_READ, on_edge);
}
