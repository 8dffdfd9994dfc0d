// SPDX-License-Identifier: GPL-2.0-or-later
// What a description cannot say about OCaml.
#ifndef GCCOST_OCAML_MODULE_H
#define GCCOST_OCAML_MODULE_H

#include "engine/symbols/binary.h"

// `runtime` is the binary that holds the collector.
void ocaml_attach(Binary* runtime, const HChar* version);

#endif
