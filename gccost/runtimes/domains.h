// SPDX-License-Identifier: GPL-2.0-or-later
// How many domains have run in the process: threads that run managed code in parallel, each with a
// minor heap of its own.
#ifndef GCCOST_DOMAINS_H
#define GCCOST_DOMAINS_H

#include "base/support.h"

// The first is included. 0 unless a module counts them.
extern ULong domains_started;

#endif
