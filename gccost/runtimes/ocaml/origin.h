// SPDX-License-Identifier: GPL-2.0-or-later
// Tells OCaml code, the runtime and foreign code apart, and gives calls to the last their role.
#ifndef GCCOST_OCAML_ORIGIN_H
#define GCCOST_OCAML_ORIGIN_H

#include "engine/stacks/edge.h"
#include "runtimes/ocaml/abi/api.h"

typedef enum { ORIGIN_FOREIGN, ORIGIN_OCAML, ORIGIN_RUNTIME, ORIGIN_INTERPRETER } Origin;

void ocaml_origins_init(const Binary* runtime);

// The runtime's static functions count as foreign, but OCaml code never calls those.
Origin ocaml_origin(const Function* function);

// Includes static functions, whether or not they have names.
Bool ocaml_is_in_runtime(const Function* function);

// Leaves out the files that come after the runtime's assembly, among which there may be stubs.
Bool ocaml_is_surely_in_runtime(const Function* function);

// Whether the function is the runtime's own, with a name in a list that ends with NULL.
Bool ocaml_runtime_function_among(const Function* function, const HChar* const* names);

// Whether the function is the runtime's own, with this name.
Bool ocaml_runtime_function_is(const Function* function, const HChar* name);

// Bytecode's table of the addresses of its externals. It is readable, or else empty.
Range ocaml_primitives(void);

// Whether the edge is a call of an `external`: a runtime primitive or a stub.
Bool ocaml_is_external_call(const Edge* edge);
Bool ocaml_is_stub_call(const Edge* edge);

// Whether the caller is a stub, or C code beneath one that is not the runtime's.
Bool ocaml_is_called_by_stub(const Edge* edge);

// The function's row in the table of the C API, which is empty unless it is the runtime's own.
const ApiFunction* ocaml_api_of(const Function* function);

static inline Bool ocaml_api_has(const Function* function, UInt any_of_flags)
{
   return (ocaml_api_of(function)->flags & any_of_flags) != 0;
}

// Whether the edge goes into that phase from another role.
static inline Bool edge_enters_phase(const Edge* edge, Role phase)
{
   return edge->role == phase && edge->outer_role != phase;
}

// Whether the callee is the finaliser of the custom block that is its argument.
Bool ocaml_calls_finaliser(const Edge* edge, const Registers* registers);

// With OCAMLRUNPARAM=c, or at a C program's request, the runtime shuts down before the process
// ends.
Bool ocaml_frees_heap(const Edge* edge);

#endif
