// SPDX-License-Identifier: GPL-2.0-or-later
// The client requests of callgrind.h, and the one that carries a monitor command.
#ifndef GCCOST_REQUESTS_H
#define GCCOST_REQUESTS_H

#include "base/support.h"

Bool requests_handle(ThreadId tid, UWord* arguments, UWord* result);

#endif
