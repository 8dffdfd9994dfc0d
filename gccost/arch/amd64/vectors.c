// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/vectors.h"

#include "libvex.h"
#include "pub_tool_machine.h"

#include <cpuid.h>

// Valgrind has asked whether the kernel keeps the wide registers. It does not ask about BMI2, which
// came with them.
Bool host_has_wide_vectors(void)
{
   VexArchInfo host;
   VG_(machine_get_VexArchInfo)(NULL, &host);
   UInt unused, features;
   return (host.hwcaps & VEX_HWCAPS_AMD64_AVX2) &&
          __get_cpuid_count(7, 0, &unused, &features, &unused, &unused) && (features & bit_BMI2);
}
