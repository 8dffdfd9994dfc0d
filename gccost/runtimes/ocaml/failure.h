// SPDX-License-Identifier: GPL-2.0-or-later
// Tells an uncaught exception from `exit 2`, which ends the program with the same status.
#ifndef GCCOST_OCAML_FAILURE_H
#define GCCOST_OCAML_FAILURE_H

void ocaml_failure_init(void);

#endif
