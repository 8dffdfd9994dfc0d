// SPDX-License-Identifier: GPL-2.0-or-later
// Many stubs have names that start with "caml_", so a name does not show that a function is the
// runtime's. Its address does: the linker puts the runtime's files together.
#include "runtimes/ocaml/origin.h"

#include "runtimes/ocaml/abi/machine.h"
#include "runtimes/ocaml/abi/names.h"
#include "runtimes/ocaml/abi/value.h"

static const Binary* runtime;
static Addr runtime_start, runtime_last, primitive_table; // as linked
enum { NO_TABLE = 1 };
static XArray* segment_tables; // Addr, by binary id
static Addr primitives_end;    // as linked
static XArray* origins;        // Origin, by function id
static XArray* api_functions;  // const ApiFunction*, by function id

// libasmrun.a is laid out in the order that the linker needs its files, which differs from program
// to program. Each landmark is near the start of a file that can come first.
static Addr find_runtime_start(void)
{
   static const HChar* const landmarks[] = {"caml_main",
                                            "caml_startup_common",
                                            "caml_init_atom_table",
                                            "caml_interprete",
                                            "caml_bytecode_interpreter",
                                            "caml_init_frame_descriptors",
                                            "caml_setup_afl",
                                            "caml_alloc",
                                            "caml_array_length",
                                            "caml_record_backtraces",
                                            "caml_callback_exn",
                                            "caml_gc_message",
                                            "caml_raise",
                                            "caml_init_stack",
                                            "caml_major_collection_slice",
                                            NULL};
   FOR_EACH (const Symbol, symbol, runtime->image.symbols)
      if (symbol->is_code && text_starts_with(symbol->name, "caml_") &&
          text_is_among(symbol->name, landmarks))
         return symbol->address;
   return 0;
}

Origin ocaml_origin(const Function* function)
{
   return *ARRAY_SLOT(Origin, origins, function->id);
}

Bool ocaml_runtime_function_is(const Function* function, const HChar* name)
{
   return function->binary == runtime && function->symbol &&
          text_equals(function->symbol->name, name);
}

Bool ocaml_runtime_function_among(const Function* function, const HChar* const* names)
{
   return function->binary == runtime && function->symbol &&
          text_is_among(function->symbol->name, names);
}

// Where the runtime is a shared library, stripping removes the symbols of OCaml's functions. The
// runtime's own table of where their code is must stay.
static Bool is_in_code_segment(const Function* function)
{
   Addr* table = ARRAY_SLOT(Addr, segment_tables, function->binary->id);
   if (!*table) {
      const Symbol* symbol = binary_find_symbol(function->binary, "caml_code_segments");
      *table = symbol ? symbol->address : NO_TABLE;
   }
   Addr bias = function->binary->bias;
   for (Addr at = *table + bias; *table != NO_TABLE && guest_pointer_at(at); at += sizeof(Range))
      if (range_contains((Range){guest_pointer_at(at), guest_pointer_at(at + sizeof(Addr))},
                         function->linked.start + bias))
         return True;
   return False;
}

static Origin classify(const Function* function, const HChar* name)
{
   if (ocaml_is_function_symbol(name) || ocaml_is_apply_symbol(name) ||
       text_equals(name, "caml_program") ||
       (!function->symbol && function->binary != runtime && is_in_code_segment(function)))
      return ORIGIN_OCAML;
   if (function->binary != runtime || function->linked.start < runtime_start ||
       !text_starts_with(name, "caml_"))
      return ORIGIN_FOREIGN;
   if (text_equals(name, "caml_interprete") || text_equals(name, "caml_bytecode_interpreter"))
      return ORIGIN_INTERPRETER;
   return ORIGIN_RUNTIME;
}

static void on_function(Function* function)
{
   static const HChar* const c_call_glue[] = {"caml_c_call", "caml_c_call_stack_args",
                                              "caml_c_call_copy_stack_args", NULL};
   const HChar* name = function->symbol ? function->symbol->name : "";
   Origin origin = *ARRAY_SLOT(Origin, origins, function->id) = classify(function, name);
   function->passes_no_flags = origin == ORIGIN_OCAML;
   if (ocaml_is_apply_symbol(name) ||
       (origin == ORIGIN_RUNTIME && text_is_among(name, c_call_glue)))
      function->glue = GLUE_CALLS;
}

// caml_prim_table is a struct ext_table: {int size, int capacity, void** contents}.
Range ocaml_primitives(void)
{
   Addr table = primitive_table + runtime->bias, start = guest_pointer_at(table + 2 * sizeof(Int));
   SizeT size = (UInt)guest_pointer_at(table) * sizeof(Addr);
   return primitive_table && guest_is_readable(start, size) ? (Range){start, start + size}
                                                            : (Range){0};
}

static Bool is_in_primitive_table(Addr target)
{
   Range entries = ocaml_primitives();
   for (Addr at = entries.start; at < entries.end; at += sizeof(Addr))
      if (*(const Addr*)at == target)
         return True;
   return False;
}

// The interpreter's other calls are its own work. An entry may lead through a PLT, so any of the
// spot's edges will do.
static Bool calls_primitives(const Spot* spot)
{
   for (const Edge* edge = spot->edges; edge; edge = edge->next_in_spot)
      if (is_in_primitive_table(edge->target))
         return True;
   return False;
}

Bool ocaml_is_external_call(const Edge* edge)
{
   Origin caller = ocaml_origin(edge->spot->function);
   return edge->is_entry && edge->callee->glue == GLUE_NONE &&
          ocaml_origin(edge->callee) != ORIGIN_OCAML &&
          (caller == ORIGIN_OCAML ||
           (caller == ORIGIN_INTERPRETER && calls_primitives(edge->spot)));
}

Bool ocaml_is_stub_call(const Edge* edge)
{
   return ocaml_is_external_call(edge) && ocaml_origin(edge->callee) == ORIGIN_FOREIGN;
}

Bool ocaml_is_called_by_stub(const Edge* edge)
{
   return edge->outer_role == ROLE_FOREIGN && !ocaml_is_in_runtime(edge->spot->function);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   if (ocaml_is_external_call(edge) && edge->callee->binary == runtime &&
       edge->callee->linked.start >= primitives_end) {
      *ARRAY_SLOT(Origin, origins, edge->callee->id) = ORIGIN_FOREIGN;
      edge->callee->is_library = False;
   }
   if (edge->role == ROLE_PROGRAM && ocaml_is_stub_call(edge))
      edge->role = ROLE_FOREIGN;
}

Bool ocaml_is_in_runtime(const Function* function)
{
   Bool is_late_stub = ocaml_origin(function) == ORIGIN_FOREIGN && function->symbol &&
                       !function->symbol->is_local && function->linked.start >= primitives_end;
   return !is_late_stub && function->binary == runtime && function->linked.start >= runtime_start &&
          function->linked.start <= runtime_last;
}

Bool ocaml_is_surely_in_runtime(const Function* function)
{
   return ocaml_is_in_runtime(function) && function->linked.start < primitives_end;
}

// A stub may have a name such as caml_alloc_widget, and be in the same executable as the runtime.
const ApiFunction* ocaml_api_of(const Function* function)
{
   const ApiFunction** known = ARRAY_SLOT(const ApiFunction*, api_functions, function->id);
   if (!*known)
      *known = ocaml_api_named(
         function->binary == runtime && function->symbol ? function->symbol->name : "");
   Bool is_by_pattern = (*known)->name && VG_(strchr)((*known)->name, '*');
   return is_by_pattern && !ocaml_is_in_runtime(function) ? ocaml_api_named("") : *known;
}

Bool ocaml_calls_finaliser(const Edge* edge, const Registers* registers)
{
   return custom_finaliser(guest_argument(registers, 0)) == edge->target;
}

Bool ocaml_frees_heap(const Edge* edge)
{
   static const HChar* const freeing[] = {"caml_finalise_heap", "caml_domain_terminate",
                                          "caml_stat_destroy_pool", NULL};
   return ocaml_runtime_function_is(edge->spot->function, "caml_shutdown") &&
          ocaml_runtime_function_among(edge->callee, freeing);
}

void ocaml_origins_init(const Binary* binary)
{
   runtime = binary;
   runtime_start = find_runtime_start();
   FOR_EACH (const Symbol, symbol, binary->image.symbols)
      if (symbol->is_code && text_starts_with(symbol->name, "caml_"))
         runtime_last = symbol->address;
   const Symbol* table = binary_find_symbol(binary, "caml_prim_table");
   primitive_table = table ? table->address : 0;
   // The assembly is the runtime's last file. After it come files that only other files need.
   const Symbol* assembly_end = binary_find_symbol(binary, "caml_system__code_end");
   primitives_end = assembly_end ? assembly_end->address : ~(Addr)0;
   segment_tables = NEW_ARRAY(Addr);
   origins = NEW_ARRAY(Origin);
   api_functions = NEW_ARRAY(const ApiFunction*);
   functions_join_fragments(ocaml_fragment);
   functions_observe(STAGE_ORIGIN, on_function);
   edges_observe(STAGE_ORIGIN, on_edge);
}
