// SPDX-License-Identifier: GPL-2.0-or-later
// Tells an address that a minor collection has outdated from a good one.
//
// One in the unallocated part of the minor heap is surely stale. Where that space has been used
// again, an address is stale if the stub held it during the collection, and has had no proper way
// to come by the block that lies there now: as a result, from a root, or from a field. That is not
// known of a stub that allocates inline, or where there are private roots.
#ifndef GCCOST_OCAML_STALE_ADDRESSES_H
#define GCCOST_OCAML_STALE_ADDRESSES_H

#include "base/support.h"

void ocaml_stale_init(void);

// These are about the running call of a stub. An access may be `slack` bytes from its true object.
Bool ocaml_address_is_stale(Addr address, SizeT size, SizeT slack);
Bool ocaml_address_is_unallocated(Addr start, SizeT size);
Bool ocaml_value_is_stale(UWord value);
Bool ocaml_may_be_field(Addr address);
void ocaml_stale_note_read(Addr address, SizeT size);

#endif
