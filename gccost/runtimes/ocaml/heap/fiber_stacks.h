// SPDX-License-Identifier: GPL-2.0-or-later
// The stacks of OCaml 5's fibers, which come from malloc. The collector never frees one: a
// continuation that is dropped, and neither resumed nor discontinued, leaks its stack.
#ifndef GCCOST_OCAML_FIBER_STACKS_H
#define GCCOST_OCAML_FIBER_STACKS_H

#include "heap/survey.h"

void ocaml_fiber_stacks_init(void);

ULong ocaml_fiber_bytes(void);
ULong ocaml_bytes_of_fiber(UWord key); // 0 if it is none

// As SurveyedHeap's count_dropped_stacks.
UWord ocaml_count_dropped_fibers(DroppedStacks* by_site);

#endif
