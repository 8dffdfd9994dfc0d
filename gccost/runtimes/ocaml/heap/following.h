// SPDX-License-Identifier: GPL-2.0-or-later
// Whether blocks are still being traced to their sites.
#ifndef GCCOST_OCAML_FOLLOWING_H
#define GCCOST_OCAML_FOLLOWING_H

#include "base/support.h"

void ocaml_heap_start_following(void);
Bool ocaml_heap_is_followed(void);

// caml_shutdown is about to free the heap. What has been measured stands.
void ocaml_heap_stop_following(void);

// The heap is not as the tool thought, so sites go off. `why` must stay valid.
void ocaml_heap_give_up(const HChar* why);

#endif
