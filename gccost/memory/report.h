// SPDX-License-Identifier: GPL-2.0-or-later
// The account of memory and its holders, as the profile, the summary and the monitor show them.
#ifndef GCCOST_MEMORY_REPORT_H
#define GCCOST_MEMORY_REPORT_H

#include "output/analysis.h"

extern const Analysis memory_analysis;

#endif
