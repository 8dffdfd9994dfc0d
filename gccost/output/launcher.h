// SPDX-License-Identifier: GPL-2.0-or-later
// A launcher is a program that is there to start others, as a shell, make and dune are.
#ifndef GCCOST_LAUNCHER_H
#define GCCOST_LAUNCHER_H

#include "base/support.h"

// Whether this program is one. So is any script, unless its interpreter is a known runtime.
Bool launcher_is_running(void);

// As in `opam exec`. Its own faults are then no concern of the user's.
Bool launcher_only_execs(void);

#endif
