// SPDX-License-Identifier: GPL-2.0-or-later
// System calls by role, as the profile shows them.
#ifndef GCCOST_TIMELINE_KERNEL_REPORT_H
#define GCCOST_TIMELINE_KERNEL_REPORT_H

#include "output/analysis.h"

extern const Analysis kernel_analysis;

#endif
