// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/failure.h"

Bool has_uncaught_exception;
