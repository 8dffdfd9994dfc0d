// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ghc/module.h"

#include "runtimes/ghc/names.h"

const RuntimeModule ghc_module = {"ghc", .decode_name = ghc_readable_name};
