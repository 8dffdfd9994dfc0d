// SPDX-License-Identifier: GPL-2.0-or-later
// What mlton.runtime cannot say: where ML code is, how it calls, and which C memory it holds.
#ifndef GCCOST_MLTON_MODULE_H
#define GCCOST_MLTON_MODULE_H

#include "runtimes/module.h"

extern const RuntimeModule mlton_module;

#endif
