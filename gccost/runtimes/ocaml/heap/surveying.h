// SPDX-License-Identifier: GPL-2.0-or-later
// Offers OCaml's heap to heap/survey.h, at the points where its roots are exact.
#ifndef GCCOST_OCAML_SURVEYING_H
#define GCCOST_OCAML_SURVEYING_H

#include "base/support.h"

void ocaml_surveying_init(void);

// A Bigarray may come and go with no collection between. The stub has just returned `result`.
void ocaml_survey_after_stub(UWord result);

void ocaml_survey_at_flush(Bool may_walk);

#endif
