// SPDX-License-Identifier: GPL-2.0-or-later
// What -v adds at exit: what the tool recognised, what it bound, and which analyses were on.
#ifndef GCCOST_VERBOSE_H
#define GCCOST_VERBOSE_H

void verbose_print(void);

#endif
