// SPDX-License-Identifier: GPL-2.0-or-later
// A custom block that Marshal reads is made by the runtime, and filled by the `deserialize` of its
// custom_operations. That function counts as a stub, and what it fills as a carrier.
#ifndef GCCOST_OCAML_UNMARSHALLING_H
#define GCCOST_OCAML_UNMARSHALLING_H

void ocaml_unmarshalling_init(void);

#endif
