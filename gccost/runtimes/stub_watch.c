// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/stub_watch.h"

UChar stub_watch[N_GRANULES];
