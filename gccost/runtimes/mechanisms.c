// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/mechanisms.h"

Mechanisms mechanisms;
