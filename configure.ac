# SPDX-License-Identifier: GPL-2.0-or-later
AC_INIT([gccost], [0.1.0])
AC_CONFIG_SRCDIR([gccost/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AS_CASE([$host], [x86_64-*-linux*], [ARCH=amd64], [aarch64-*-linux*], [ARCH=arm64],
  [AC_MSG_ERROR([gccost runs on amd64 and arm64 Linux only, and this platform is $host.])])
AC_SUBST([ARCH])
AC_SUBST([TOOL], ["gccost-$ARCH-linux"])
AC_SUBST([ENGINE_TOOL], ["enginetest-$ARCH-linux"])
AM_CONDITIONAL([ARM64], [test "$ARCH" = arm64])
AC_DEFINE_UNQUOTED([PLATFORM], ["$ARCH-linux"], [What the name of each Valgrind tool ends with.])

AC_PROG_CC
AC_PROG_SED
AC_PROG_LN_S

m4_ifndef([PKG_CHECK_MODULES], [m4_fatal([pkg-config is needed; on Debian, install pkg-config])])
PKG_CHECK_MODULES([VALGRIND], [valgrind >= 3.19], [],
  [AC_MSG_ERROR([Valgrind 3.19 or later was not found. Install it, or set PKG_CONFIG_PATH.])])
PKG_CHECK_VAR([VALGRIND_PLATFORM], [valgrind], [platform])
PKG_CHECK_VAR([VALGRIND_PC_FOLDER], [valgrind], [pcfiledir])
PKG_CHECK_VAR([VALGRIND_LOAD_ADDRESS], [valgrind], [valt_load_address])
AS_IF([test "$VALGRIND_PLATFORM" != "$ARCH-linux"],
  [AC_MSG_ERROR([gccost runs on amd64 and arm64 Linux only, and this Valgrind is for $VALGRIND_PLATFORM.
This platform, $host, needs one for $ARCH-linux.])])

# valgrind.pc does not say where the tools are, but every run preloads a library from there.
AC_MSG_CHECKING([for Valgrind's tools])
AC_SUBST([VALGRIND], ["$($PKG_CONFIG --variable=exec_prefix valgrind)/bin/valgrind"])
AC_SUBST([VALGRIND_TOOLS], ["$(env -u VALGRIND_LIB -u VALGRIND_OPTS -u LD_PRELOAD \
  "$VALGRIND" -q --tool=none printenv LD_PRELOAD | $SED -n 's|/vgpreload_core-.*||p')"])
AS_IF([test -d "$VALGRIND_TOOLS"], [AC_MSG_RESULT([$VALGRIND_TOOLS])],
  [AC_MSG_ERROR([$VALGRIND --tool=none does not run.])])

# Valgrind looks for tools in one folder. Without a prefix, gccost joins the others there.
AS_IF([test "$prefix" = NONE && test "$exec_prefix" = NONE],
  [tooldir=$VALGRIND_TOOLS], [tooldir='${libexecdir}/valgrind'])
AC_SUBST([tooldir])

AC_ARG_VAR([PYTHON], [Python 3.11 or later, with rich and Jinja2])
AC_MSG_CHECKING([for Python with rich and Jinja2])
for python in ${PYTHON:-python3 /usr/bin/python3}; do
  PYTHON=$("$python" 2>&AS_MESSAGE_LOG_FD -c \
    'import sys, rich, jinja2; assert sys.version_info >= (3, 11); print(sys.executable)') && break
done
AS_IF([test -n "$PYTHON"], [AC_MSG_RESULT([$PYTHON])],
  [AC_MSG_ERROR([Python 3.11 or later with rich and Jinja2 was not found.
On Debian, install python3-rich and python3-jinja2.])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
