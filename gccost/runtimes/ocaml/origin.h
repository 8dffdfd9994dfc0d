// SPDX-License-Identifier: GPL-2.0-or-later
// Tells OCaml code, the runtime and foreign code apart, and gives calls to the last their role.
#ifndef GCCOST_OCAML_ORIGIN_H
#define GCCOST_OCAML_ORIGIN_H

#include "engine/edge.h"

void ocaml_origins_init(const Object* runtime);

// Whether the function is the runtime's own, with this name.
Bool ocaml_runtime_function_is(const Function* function, const HChar* name);

// Whether the edge is a call of an `external`: a runtime primitive or a stub.
Bool ocaml_is_external_call(const Edge* edge);
Bool ocaml_is_stub_call(const Edge* edge);

#endif
