// SPDX-License-Identifier: GPL-2.0-or-later
// Pauses, as the profile and the monitor show them.
#ifndef GCCOST_TIMELINE_REPORT_H
#define GCCOST_TIMELINE_REPORT_H

#include "output/analysis.h"

extern const Analysis pauses_analysis;

#endif
