// SPDX-License-Identifier: GPL-2.0-or-later
// What a runtime can tell of a program's end that its exit status does not.
#ifndef GCCOST_FAILURE_H
#define GCCOST_FAILURE_H

#include "base/support.h"

// Set once the runtime has begun to end the program for an exception that nothing caught.
extern Bool has_uncaught_exception;

#endif
