// SPDX-License-Identifier: GPL-2.0-or-later
// Watches the program's own allocator, which is not replaced, wherever it is linked from.
#ifndef GCCOST_ALLOCATOR_H
#define GCCOST_ALLOCATOR_H

void allocator_init(void);

#endif
