// SPDX-License-Identifier: GPL-2.0-or-later
// What the descriptions cannot say from 3.13 on, in a build without probes: whether a call of the
// collector collects, and which generation.
#ifndef GCCOST_CPYTHON_MODULE_H
#define GCCOST_CPYTHON_MODULE_H

#include "runtimes/module.h"

extern const RuntimeModule cpython_module;

#endif
