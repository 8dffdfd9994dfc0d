// SPDX-License-Identifier: GPL-2.0-or-later
// What ghc.runtime cannot say: how to read Haskell's symbols.
#ifndef GCCOST_GHC_MODULE_H
#define GCCOST_GHC_MODULE_H

#include "runtimes/module.h"

extern const RuntimeModule ghc_module;

#endif
