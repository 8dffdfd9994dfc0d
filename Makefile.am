# SPDX-License-Identifier: GPL-2.0-or-later

## A Valgrind tool is a static program without libc, linked with Valgrind's core at a fixed address.
## Valgrind's headers count as system headers, so that warnings are only ever about gccost.
AM_CPPFLAGS = -I$(srcdir)/gccost -I$(srcdir) $(patsubst -I%,-isystem %,$(VALGRIND_CFLAGS)) \
  -include valgrind-version.h \
  -DVGA_$(ARCH)=1 -DVGO_linux=1 -DVGP_$(ARCH)_linux=1 -DVGPV_$(ARCH)_linux_vanilla=1
WARNINGS = -Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-unused-parameter \
  -Wno-missing-field-initializers -Werror=incompatible-pointer-types \
  -Werror=implicit-function-declaration $(WERROR_CFLAGS)
AM_CFLAGS = -std=gnu11 $(WARNINGS) -fno-strict-aliasing -fno-builtin -fno-pie
AM_LDFLAGS = -static -no-pie -nodefaultlibs -nostartfiles -u _start \
  -Wl,--build-id=none -Wl,-Ttext-segment=$(VALGRIND_LOAD_ADDRESS) $(WRAPPED)
## The core's calls of these go through gccost/base/core.c, limits.c and speedups.c, and the last
## through gccost/engine/translate/attempts.c.
WRAPPED = -Wl,--wrap=vgPlain_split_up_argv -Wl,--wrap=vgPlain_am_get_advisory \
  -Wl,--wrap=vgPlain_gdbserver_report_signal -Wl,--wrap=vgPlain_getenv -Wl,--wrap=vgPlain_unlink \
  -Wl,--wrap=vgPlain_am_mmap_anon_float_valgrind -Wl,--wrap=sanityCheckIRSB \
  -Wl,--wrap=cprop_BB -Wl,--wrap=do_deadcode_BB -Wl,--wrap=LibVEX_Translate
if !ARM64
## And of these through gccost/arch/amd64/host_code.c, exits.c and near_ticks.c.
WRAPPED += -Wl,--wrap=emit_AMD64Instr -Wl,--wrap=LibVEX_Chain -Wl,--wrap=LibVEX_UnChain \
  -Wl,--wrap=LibVEX_evCheckSzB -Wl,--wrap=vgPlain_disp_run_translations
endif
## Distributions' hardening flags need libc, so these come after the user's.
override CFLAGS += -fno-stack-protector -U_FORTIFY_SOURCE
CORE_LIBS = $(VALGRIND_LIBS) -lgcc-sup-$(VALGRIND_PLATFORM)

matching = $(sort $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,$(1)))))
all_under = $(sort $(shell cd $(srcdir) && find $(1) \
  \( -name __pycache__ -o -name '.*' -o -name '*.o' \) -prune -o -type f -print))

BUILT_SOURCES = descriptions.inc valgrind-version.h

## Every C file in these folders is part of the tool, so a new one needs no entry here. One
## that is named after an architecture, or is in a folder that is, is only for that one.
C_FILES := $(filter %.c %.h,$(call all_under,gccost callgrind-compat))
OTHER_ARCH = $(filter-out $(ARCH),amd64 arm64)
TOOL_OBJECTS = $(patsubst %.c,objects/%.o,$(filter %.c, \
  $(filter-out gccost/arch/$(OTHER_ARCH)/% %/$(OTHER_ARCH).c,$(C_FILES))))
ENGINE_OBJECTS = $(filter $(addprefix objects/gccost/,base/% arch/% engine/%),$(TOOL_OBJECTS))
objects/%.o: %.c | $(BUILT_SOURCES)
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(COMPILE) -MMD -MP -c -o $@ $<
if !ARM64
## See gccost/arch/vectors.h.
objects/gccost/engine/cache/usual_misses.o: AM_CFLAGS += -mavx2 -mbmi2
endif
-include $(TOOL_OBJECTS:.o=.d) objects/tests/e2e/engine_tool.d

## A tool's name depends on the architecture, so Automake cannot write its rule.
EXTRA_PROGRAMS =
tool_PROGRAMS = $(TOOL)
$(TOOL): $(TOOL_OBJECTS)
$(ENGINE_TOOL): objects/tests/e2e/engine_tool.o $(ENGINE_OBJECTS)
$(TOOL) $(ENGINE_TOOL):
	$(AM_V_CCLD)$(LINK) $^ $(CORE_LIBS) $(LIBS)

DESCRIPTIONS = $(call matching,gccost/runtimes/*/*.runtime)
descriptions.inc: $(DESCRIPTIONS)
	$(AM_V_GEN)for file in $^; do \
	  $(SED) 's/[\\"]/\\&/g; s/.*/"&\\n"/; $$s/$$/,/' "$$file" || exit; \
	done >$@.tmp && mv $@.tmp $@

## Every object includes this, so an upgrade of Valgrind rebuilds them all. The times of Valgrind's
## own files would not: a package's files are as old as the package.
valgrind-version.h: FORCE
	@line=$$($(SED) -n 's/^Version: *\(.*\)/#define BUILT_FOR_VALGRIND "\1"/p' \
	  '$(VALGRIND_PC_FOLDER)/valgrind.pc') && \
	if test "$$line" != "$$(cat $@ 2>/dev/null)"; then echo "$$line" >$@; fi

SUBSTITUTE = $(SED) -e 's|[@]PYTHON@|$(PYTHON)|' -e 's|[@]VERSION@|$(VERSION)|' \
  -e 's|[@]pkgdatadir@|$(pkgdatadir)|' -e 's|[@]tooldir@|$(tooldir)|' \
  -e 's|[@]docdir@|$(docdir)|' -e 's|[@]VALGRIND@|$(VALGRIND)|'

bin_SCRIPTS = bin/gccost
bin/gccost: gccost/cli/gccost.in Makefile
	$(AM_V_GEN)$(MKDIR_P) bin && $(SUBSTITUTE) $< >$@ && chmod +x $@

## The files keep their folders, so the package lands in $(pkgdatadir)/cli.
packagedir = $(datadir)
nobase_dist_package_DATA = $(DESCRIPTIONS) $(call matching,gccost/cli/*.py \
  $(addprefix gccost/cli/*/*.,py json html css js) $(addprefix gccost/cli/*/*/*.,py json))

dist_doc_DATA = README.md CHANGELOG.md
nobase_dist_doc_DATA = $(call matching,docs/*.md docs/*.png)

completiondir = $(datadir)/bash-completion/completions
completion_DATA = completions/gccost
completions/gccost: gccost/help/completion.bash.in Makefile
	$(AM_V_GEN)$(MKDIR_P) completions && $(SUBSTITUTE) $< >$@

## The manual pages take their options from --help.
man1_MANS = gccost.1 valgrind-gccost.1
gccost.1: $(call matching,gccost/cli/main.py gccost/cli/commands/*.py)
valgrind-gccost.1: $(TOOL)
$(man1_MANS): %: gccost/help/%.in gccost/help/manpage.py Makefile
	$(AM_V_GEN)$(SUBSTITUTE) $(srcdir)/gccost/help/$@.in | PYTHONPATH=$(srcdir)/gccost $(PYTHON) -B \
	  $(srcdir)/gccost/help/manpage.py '$(VALGRIND)' '$(abs_builddir)' >$@.tmp && mv $@.tmp $@

## A private folder of tools needs links to the stock files, or Valgrind cannot start from it.
## Users cannot write Python's cache there themselves. A package compiles when it is installed.
install-data-hook:
	test -n '$(DESTDIR)' || $(PYTHON) -m compileall -q -f '$(pkgdatadir)/cli'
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
check_PROGRAMS = unit-tests $(ENGINE_TOOL)
TESTS = unit-tests
if ARM64
OPERANDS = gccost/arch/arm64/operand.c
OPERANDS_TEST = tests/unit/arm64_test.c
else
OPERANDS = gccost/arch/amd64/operand.c
OPERANDS_TEST = tests/unit/amd64_test.c
endif
PARSER_FILES = tests/unit/core_shim.c gccost/engine/symbols/elf.c gccost/arch/probe_argument.c $(OPERANDS) \
  gccost/engine/costs/role.c gccost/base/support.c gccost/runtimes/described/description.c gccost/runtimes/collection.c \
  gccost/runtimes/ghc/names.c gccost/runtimes/ocaml/abi/names.c
unit_tests_SOURCES = $(PARSER_FILES) gccost/causes/ledger.c gccost/engine/cache/cache.c \
  gccost/engine/cache/first_level.c gccost/timeline/history.c tests/unit/unit.c tests/unit/unit.h \
  tests/unit/cache_test.c tests/unit/description_test.c tests/unit/elf_test.c \
  gccost/heap/dominators.c tests/unit/dominators_test.c $(OPERANDS_TEST) \
  tests/unit/history_test.c tests/unit/ledger_test.c tests/unit/names_test.c
unit_tests_CPPFLAGS = $(AM_CPPFLAGS) -include tests/unit/libc_strings.h
unit_tests_CFLAGS = $(AM_CFLAGS) $(SANITIZERS)
unit_tests_LDFLAGS = -no-pie $(SANITIZERS)
## libc comes first, since the core has its own memcpy beside its own _start.
unit_tests_LDADD = -lc $(VALGRIND_LIBS)

## The targets for libFuzzer, which tests/fuzz/test_c_parsers.py builds and runs.
## Clang's check of pointers objects to NULL + 0, which is where an empty array ends.
CLANG = clang
FUZZERS = fuzz-description fuzz-elf fuzz-frametable
fuzz-frametable: gccost/runtimes/ocaml/abi/frametable.c gccost/base/guest.c
$(FUZZERS): fuzz-%: tests/fuzz/%.c $(PARSER_FILES) $(filter %.h,$(C_FILES)) valgrind-version.h Makefile
	$(AM_V_GEN)$(CLANG) -g -O1 $(unit_tests_CPPFLAGS) $(unit_tests_CFLAGS) -fsanitize=fuzzer \
	  $(unit_tests_LDFLAGS) -fno-sanitize=pointer-overflow $(filter %.c,$^) $(unit_tests_LDADD) -o $@

uninstall-hook:
	rm -rf '$(DESTDIR)$(pkgdatadir)/cli'
	for link in '$(DESTDIR)$(tooldir)'/*; do \
	  if test "$$(readlink "$$link")" = '$(VALGRIND_TOOLS)'/"$${link##*/}"; then rm "$$link"; fi; \
	done

CLEANFILES = $(BUILT_SOURCES) $(bin_SCRIPTS) $(completion_DATA) $(man1_MANS) $(FUZZERS)
clean-local:
	rm -rf objects

EXTRA_DIST = bootstrap pyproject.toml .ci/run .clang-format .gitignore gccost/cli/gccost.in \
  $(C_FILES) gccost.opam $(call all_under,gccost/help opam tests) \
  $(addprefix debian/,changelog control copyright gccost.lintian-overrides rules source/format)

## Builds from a copy, and leaves the package in this folder.
deb: distdir
	cd $(distdir) && env -u MAKEFLAGS -u MAKELEVEL dpkg-buildpackage --build=binary --no-sign
	rm -rf $(distdir)

.PHONY: deb FORCE
