# SPDX-License-Identifier: GPL-2.0-or-later

## A Valgrind tool is a static program without libc, linked with Valgrind's core at a fixed address.
## Valgrind's headers count as system headers, so that warnings are only ever about gccost.
AM_CPPFLAGS = -I$(srcdir)/gccost -I$(srcdir) $(patsubst -I%,-isystem %,$(VALGRIND_CFLAGS)) \
  -DVGA_amd64=1 -DVGO_linux=1 -DVGP_amd64_linux=1 -DVGPV_amd64_linux_vanilla=1
WARNINGS = -Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-unused-parameter \
  -Wno-missing-field-initializers -Werror=incompatible-pointer-types \
  -Werror=implicit-function-declaration $(WERROR_CFLAGS)
AM_CFLAGS = -std=gnu11 $(WARNINGS) -fno-strict-aliasing -fno-builtin -fno-pie
AM_LDFLAGS = -static -no-pie -nodefaultlibs -nostartfiles -u _start \
  -Wl,--build-id=none -Wl,-Ttext-segment=$(VALGRIND_LOAD_ADDRESS)
## Distributions' hardening flags need libc, so these come after the user's.
override CFLAGS += -fno-stack-protector -U_FORTIFY_SOURCE
CORE_LIBS = $(VALGRIND_LIBS) -lgcc-sup-$(VALGRIND_PLATFORM)

include gccost/sources.am
include gccost/runtimes/sources.am

ARFLAGS = cr
noinst_LIBRARIES = libengine.a
libengine_a_SOURCES = $(ENGINE_FILES)

tool_PROGRAMS = gccost-amd64-linux
gccost_amd64_linux_SOURCES = $(TOOL_FILES) $(RUNTIME_FILES)
gccost_amd64_linux_LDADD = libengine.a $(CORE_LIBS)

matching = $(sort $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,$(1)))))

DESCRIPTIONS = $(call matching,gccost/runtimes/*/*.runtime)
BUILT_SOURCES = descriptions.inc
descriptions.inc: $(DESCRIPTIONS)
	$(AM_V_GEN)for file in $^; do \
	  $(SED) 's/[\\"]/\\&/g; s/.*/"&\\n"/; $$s/$$/,/' "$$file" || exit; \
	done >$@.tmp && mv $@.tmp $@

bin_SCRIPTS = bin/gccost
bin/gccost: gccost/annotate/gccost.in Makefile
	$(AM_V_GEN)$(MKDIR_P) bin && $(SED) -e 's|[@]PYTHON@|$(PYTHON)|' -e 's|[@]VERSION@|$(VERSION)|' \
	  -e 's|[@]pkgdatadir@|$(pkgdatadir)|' -e 's|[@]tooldir@|$(tooldir)|' \
	  -e 's|[@]VALGRIND@|$(VALGRIND)|' $< >$@ && chmod +x $@

## The files keep their folders, so the package lands in $(pkgdatadir)/annotate.
packagedir = $(datadir)
nobase_dist_package_DATA = $(DESCRIPTIONS) $(call matching,gccost/annotate/*.py \
  $(addprefix gccost/annotate/*/*.,py json html css js))

## A private folder of tools needs links to the stock files, or Valgrind cannot start from it.
install-data-hook:
	if test "$$(realpath -m '$(tooldir)')" != "$$(realpath -m '$(VALGRIND_TOOLS)')"; then \
	  for file in '$(VALGRIND_TOOLS)'/*; do \
	    case $${file##*/} in gccost-*) continue ;; esac; \
	    link='$(DESTDIR)$(tooldir)'/$${file##*/}; \
	    if test -L "$$link" || test ! -e "$$link"; then $(LN_S) -fn "$$file" "$$link" || exit; fi; \
	  done; \
	fi

## `make check` runs the unit tests. The rest need an installed tool; see `./bootstrap test`.
## The unit tests run Valgrind-free code as an ordinary program, under the sanitizers.
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all
check_PROGRAMS = unit-tests enginetest-amd64-linux
TESTS = unit-tests
unit_tests_SOURCES = tests/unit/unit.c tests/unit/unit.h tests/unit/core_shim.c \
  tests/unit/cache_test.c tests/unit/description_test.c tests/unit/elf_test.c \
  tests/unit/ledger_test.c tests/unit/names_test.c gccost/causes/ledger.c \
  gccost/engine/cache.c gccost/engine/elf.c gccost/engine/role.c gccost/engine/support.c \
  gccost/runtimes/description.c gccost/runtimes/ocaml/names.c \
  gccost/engine/probe_argument.c gccost/runtimes/ghc/names.c
unit_tests_CFLAGS = $(AM_CFLAGS) $(SANITIZERS)
unit_tests_LDFLAGS = -no-pie $(SANITIZERS)
## libc comes first, since the core has its own memcpy beside its own _start.
unit_tests_LDADD = -lc $(VALGRIND_LIBS)
enginetest_amd64_linux_SOURCES = tests/e2e/engine_tool.c
enginetest_amd64_linux_LDADD = libengine.a $(CORE_LIBS)

uninstall-hook:
	rm -rf '$(DESTDIR)$(pkgdatadir)/annotate'
	for link in '$(DESTDIR)$(tooldir)'/*; do \
	  if test "$$(readlink "$$link")" = '$(VALGRIND_TOOLS)'/"$${link##*/}"; then rm "$$link"; fi; \
	done

CLEANFILES = descriptions.inc bin/gccost
EXTRA_DIST = gccost/annotate/gccost.in
