// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/vectors.h"

// No file is compiled for more than every arm64 processor has.
Bool host_has_wide_vectors(void)
{
   return True;
}
