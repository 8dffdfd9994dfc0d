// SPDX-License-Identifier: GPL-2.0-or-later
// Comes before every file under test. The sanitizers check what libc's string functions touch, and
// a fuzzer learns from what they compare. Neither sees into Valgrind's own.
#define vgPlain_memcmp memcmp
#define vgPlain_memcpy memcpy
#define vgPlain_memset memset
#define vgPlain_strcasecmp strcasecmp
#define vgPlain_strcmp strcmp
#define vgPlain_strcspn strcspn
#define vgPlain_strlen strlen
#define vgPlain_strncmp strncmp
#define vgPlain_strnlen strnlen
#define vgPlain_strspn strspn
