// SPDX-License-Identifier: GPL-2.0-or-later
// A register may point to a field, as caml_modify's argument does. The field before then passes for
// a header, and if it holds an address, for that of a block of megabytes. To trace such a block
// would keep alive all that it overlaps.
#ifndef GCCOST_OCAML_LOOKALIKES_H
#define GCCOST_OCAML_LOOKALIKES_H

#include "base/support.h"

// During a trace: whether the word points after a large header that is not a block's.
Bool ocaml_is_lookalike(UWord word);

#endif
