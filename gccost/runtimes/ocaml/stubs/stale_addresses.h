// SPDX-License-Identifier: GPL-2.0-or-later
// Tells an address that a minor collection has outdated from a good one.
//
// Take a stub that keeps `String_val(s)` across caml_alloc, which collects and moves `s`.
// - At first the old address is in the unallocated part of the minor heap, below young_ptr, and so
//   is surely stale.
// - Later a new block may lie there. So at each minor collection, the young blocks that the stub's
//   registers and frames point to become *suspects*. A suspect is *acquitted* once the stub has had
//   a proper way to get the new block at that address: as a call's result, from a root, or from a
//   field. Using a suspect that has not been acquitted is stale.
// There are no suspects where those ways cannot all be seen: in a stub that allocates inline, with
// Alloc_small, or in a program with private roots (private_roots.h).
#ifndef GCCOST_OCAML_STALE_ADDRESSES_H
#define GCCOST_OCAML_STALE_ADDRESSES_H

#include "base/support.h"

void ocaml_stale_addresses_init(void);

// These are about the running call of a stub. An access may be `slack` bytes from its true object.
Bool ocaml_address_is_stale(Addr address, SizeT size, SizeT slack);
Bool ocaml_address_is_unallocated(Addr start, SizeT size);
Bool ocaml_value_is_stale(UWord value);
Bool ocaml_may_be_field(Addr address);
void ocaml_stale_note_read(Addr address, SizeT size);

#endif
