// SPDX-License-Identifier: GPL-2.0-or-later
// The analysis of sites, as the profile, the summary and the monitor show it.
#ifndef GCCOST_CAUSES_REPORT_H
#define GCCOST_CAUSES_REPORT_H

#include "output/analysis.h"

extern const Analysis sites_analysis;

#endif
