// SPDX-License-Identifier: GPL-2.0-or-later
// A file may be compiled for wider vectors than every processor of its architecture has.
// Makefile.am says which.
#ifndef GCCOST_ARCH_VECTORS_H
#define GCCOST_ARCH_VECTORS_H

#include "base/support.h"

// In bytes, for the file that includes this.
#ifdef __AVX2__
#define VECTOR_SIZE 32
#else
#define VECTOR_SIZE 16
#endif

// Whether this processor can run such a file.
Bool host_has_wide_vectors(void);

#endif
