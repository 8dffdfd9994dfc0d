// SPDX-License-Identifier: GPL-2.0-or-later
// Tells OCaml code, the runtime and foreign code apart, and gives calls to the last their role.
#ifndef GCCOST_OCAML_ORIGIN_H
#define GCCOST_OCAML_ORIGIN_H

#include "engine/stacks/edge.h"

typedef enum { ORIGIN_FOREIGN, ORIGIN_OCAML, ORIGIN_RUNTIME, ORIGIN_INTERPRETER } Origin;

void ocaml_origins_init(const Binary* runtime);

// The runtime's static functions count as foreign, but OCaml code never calls those.
Origin ocaml_origin(const Function* function);

// Includes static functions, whether or not they have names.
Bool ocaml_is_in_runtime(const Function* function);

// Whether the function is the runtime's own, with a name in a list that ends with NULL.
Bool ocaml_runtime_function_among(const Function* function, const HChar* const* names);

// Whether the function is the runtime's own, with this name.
Bool ocaml_runtime_function_is(const Function* function, const HChar* name);

// Whether the edge is a call of an `external`: a runtime primitive or a stub.
Bool ocaml_is_external_call(const Edge* edge);
Bool ocaml_is_stub_call(const Edge* edge);

// The two ends of a blocking section.
Bool ocaml_releases_runtime(const Edge* edge);
Bool ocaml_acquires_runtime(const Edge* edge);

// With OCAMLRUNPARAM=c, or at a C program's request, the runtime shuts down before the process
// ends.
Bool ocaml_frees_heap(const Edge* edge);

typedef enum { NO_ROOT_CALL, ADDS_PLAIN_ROOT, ADDS_GENERATIONAL_ROOT, REMOVES_ROOT } RootCall;
RootCall ocaml_root_call(const Edge* edge);

#endif
