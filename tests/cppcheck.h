// SPDX-License-Identifier: GPL-2.0-or-later
// The macros of Valgrind's and OCaml's headers that cppcheck must know in order to parse the code.
#define VG_(name) vgPlain_##name
#define PRINTF_CHECK(format, first)
#define VG_DETERMINE_INTERFACE_VERSION(function) void (*vgPlain_tl_pre_clo_init)(void) = function;
#define PACKAGE_VERSION "0"
#define BUILT_FOR_VALGRIND "3.19.0"
#define __VALGRIND_MINOR__ 19
#define Data_custom_val(v) ((void*)((long*)(v) + 1))
