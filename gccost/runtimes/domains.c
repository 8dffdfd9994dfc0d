// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/domains.h"

ULong domains_started;
