// SPDX-License-Identifier: GPL-2.0-or-later
// The FFI audit, as the profile, the summary and the monitor show it.
#ifndef GCCOST_FFI_REPORT_H
#define GCCOST_FFI_REPORT_H

#include "output/analysis.h"

extern const Analysis audit_analysis;

#endif
