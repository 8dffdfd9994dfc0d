// SPDX-License-Identifier: GPL-2.0-or-later
// The collector's phases that no exported symbol opens.
#ifndef GCCOST_OCAML_PHASES_H
#define GCCOST_OCAML_PHASES_H

#include "engine/object.h"

void ocaml_phases_init(const Object* runtime);

#endif
