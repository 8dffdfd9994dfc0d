// SPDX-License-Identifier: GPL-2.0-or-later
// The runtime's symbols that gccost hooks or reads, by what depends on them. A hook whose function
// has another name never runs, and its figures would quietly read 0. So all are looked up at start.
#ifndef GCCOST_OCAML_HOOKS_H
#define GCCOST_OCAML_HOOKS_H

#include "runtimes/ocaml/abi/versions.h"

typedef enum {
   FOR_ROLES, // and so for everything else, as are the description's symbols
   FOR_HEAP,  // both sites and the audit
   FOR_SITES,
   FOR_AUDIT,
} Purpose;

// Whether that version has the symbol, in the program's mode, and yet the program does not.
Bool ocaml_is_missing(const OcamlVersion* version, const HChar* name);

// The first symbol for the purpose that is missing, or NULL.
const HChar* ocaml_first_missing(const OcamlVersion* version, Purpose purpose);

#endif
