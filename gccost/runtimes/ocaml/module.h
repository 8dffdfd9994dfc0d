// SPDX-License-Identifier: GPL-2.0-or-later
// What a description cannot say about OCaml.
#ifndef GCCOST_OCAML_MODULE_H
#define GCCOST_OCAML_MODULE_H

#include "runtimes/module.h"

extern const RuntimeModule ocaml_module;

#endif
