// SPDX-License-Identifier: GPL-2.0-or-later
// Notes why a minor collection is asked for before the heap is full, and by whom.
#ifndef GCCOST_OCAML_REQUESTS_H
#define GCCOST_OCAML_REQUESTS_H

#include "runtimes/ocaml/heap/domain.h"

void ocaml_requests_init(void);

// Why the collection that is starting happens. The culprit has no spot unless one forced it.
Request ocaml_take_request(Domain* domain);

#endif
