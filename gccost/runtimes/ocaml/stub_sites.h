// SPDX-License-Identifier: GPL-2.0-or-later
// Makes the stub the site of all that is done beneath it.
//
// If image_canvas and image_thumbnail both call a helper, `wrap`, which calls caml_alloc_custom,
// then each stub's call of `wrap` is a site. So a helper is like library code, but only beneath a
// stub: in a C program that embeds OCaml, the same function may be the user's own.
#ifndef GCCOST_OCAML_STUB_SITES_H
#define GCCOST_OCAML_STUB_SITES_H

void ocaml_stub_sites_init(void);

#endif
