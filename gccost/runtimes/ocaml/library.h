// SPDX-License-Identifier: GPL-2.0-or-later
// The OCaml modules that work for their callers: the standard library's, and those of --library.
#ifndef GCCOST_OCAML_LIBRARY_H
#define GCCOST_OCAML_LIBRARY_H

#include "heap/sites.h"

// Takes a readable name, such as Stdlib.List.map.
static inline Bool ocaml_is_library_name(const HChar* name)
{
   return text_starts_with(name, "Stdlib.") || text_starts_with(name, "Camlinternal") ||
          text_starts_with(name, "Std_exit.") || site_name_is_in_library(name);
}

#endif
