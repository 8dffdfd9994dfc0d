// SPDX-License-Identifier: GPL-2.0-or-later
// Shows the C heap to the walker, so that C memory counts toward the block that owns it.
#ifndef GCCOST_FFI_C_HEAP_H
#define GCCOST_FFI_C_HEAP_H

void c_heap_init(void);

#endif
