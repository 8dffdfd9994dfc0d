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

ARFLAGS = cr
noinst_LIBRARIES = libengine.a
libengine_a_SOURCES = \
  gccost/engine/cache.c gccost/engine/cache.h \
  gccost/engine/code.c gccost/engine/code.h \
  gccost/engine/context.c gccost/engine/context.h \
  gccost/engine/core.c gccost/engine/core.h \
  gccost/engine/cost.c gccost/engine/cost.h \
  gccost/engine/counters.c gccost/engine/counters.h \
  gccost/engine/edge.c gccost/engine/edge.h \
  gccost/engine/elf.c gccost/engine/elf.h \
  gccost/engine/engine.c gccost/engine/engine.h \
  gccost/engine/fiber.c gccost/engine/fiber.h \
  gccost/engine/frames.c gccost/engine/frames.h \
  gccost/engine/function.c gccost/engine/function.h \
  gccost/engine/guest.c gccost/engine/guest.h \
  gccost/engine/hierarchy.c gccost/engine/hierarchy.h \
  gccost/engine/instrument.c gccost/engine/instrument.h \
  gccost/engine/ir.h \
  gccost/engine/naming.c gccost/engine/naming.h \
  gccost/engine/object.c gccost/engine/object.h \
  gccost/engine/role.c gccost/engine/role.h \
  gccost/engine/snapshot.c gccost/engine/snapshot.h \
  gccost/engine/source.c gccost/engine/source.h \
  gccost/engine/stack.c gccost/engine/stack.h \
  gccost/engine/support.c gccost/engine/support.h \
  gccost/engine/thread.c gccost/engine/thread.h \
  gccost/engine/transfer.c gccost/engine/transfer.h

tool_PROGRAMS = gccost-amd64-linux
gccost_amd64_linux_SOURCES = \
  callgrind-compat/writer.c callgrind-compat/writer.h \
  gccost/causes/callers.c gccost/causes/callers.h \
  gccost/causes/causes.c gccost/causes/causes.h \
  gccost/causes/ledger.c gccost/causes/ledger.h \
  gccost/causes/lives.c gccost/causes/lives.h \
  gccost/causes/reasons.c gccost/causes/reasons.h \
  gccost/ffi/allocator.c gccost/ffi/allocator.h \
  gccost/ffi/audit.c gccost/ffi/audit.h \
  gccost/ffi/blocks.c gccost/ffi/blocks.h \
  gccost/ffi/errors.c gccost/ffi/errors.h \
  gccost/ffi/fates.c gccost/ffi/fates.h \
  gccost/ffi/objects.c gccost/ffi/objects.h \
  gccost/ffi/places.c gccost/ffi/places.h \
  gccost/ffi/reach.c gccost/ffi/reach.h \
  gccost/ffi/registry.c gccost/ffi/registry.h \
  gccost/ffi/stubs.c gccost/ffi/stubs.h \
  gccost/main.c \
  gccost/options.c gccost/options.h \
  gccost/output/audit_records.c gccost/output/audit_records.h \
  gccost/output/destination.c gccost/output/destination.h \
  gccost/output/heap_records.c gccost/output/heap_records.h \
  gccost/output/json.c gccost/output/json.h \
  gccost/output/records.c gccost/output/records.h \
  gccost/output/results.c gccost/output/results.h \
  gccost/output/stream.c gccost/output/stream.h \
  gccost/output/summary.c gccost/output/summary.h \
  gccost/runtimes/collections.c gccost/runtimes/collections.h \
  gccost/runtimes/description.c gccost/runtimes/description.h \
  gccost/runtimes/events.c gccost/runtimes/events.h \
  gccost/runtimes/heap_events.h \
  gccost/runtimes/ocaml/accesses.c gccost/runtimes/ocaml/accesses.h \
  gccost/runtimes/ocaml/activity.c gccost/runtimes/ocaml/activity.h \
  gccost/runtimes/ocaml/calls.c gccost/runtimes/ocaml/calls.h \
  gccost/runtimes/ocaml/carriers.c gccost/runtimes/ocaml/carriers.h \
  gccost/runtimes/ocaml/descriptors.c gccost/runtimes/ocaml/descriptors.h \
  gccost/runtimes/ocaml/domain.c gccost/runtimes/ocaml/domain.h \
  gccost/runtimes/ocaml/fibers.c gccost/runtimes/ocaml/fibers.h \
  gccost/runtimes/ocaml/foreign.c gccost/runtimes/ocaml/foreign.h \
  gccost/runtimes/ocaml/frametable.c gccost/runtimes/ocaml/frametable.h \
  gccost/runtimes/ocaml/heap.c gccost/runtimes/ocaml/heap.h \
  gccost/runtimes/ocaml/heap_map.c gccost/runtimes/ocaml/heap_map.h \
  gccost/runtimes/ocaml/layout.c gccost/runtimes/ocaml/layout.h \
  gccost/runtimes/ocaml/major_heap.c gccost/runtimes/ocaml/major_heap.h \
  gccost/runtimes/ocaml/marks.c gccost/runtimes/ocaml/marks.h \
  gccost/runtimes/ocaml/minor_heap.c gccost/runtimes/ocaml/minor_heap.h \
  gccost/runtimes/ocaml/names.c gccost/runtimes/ocaml/names.h \
  gccost/runtimes/ocaml/ocaml.c gccost/runtimes/ocaml/ocaml.h \
  gccost/runtimes/ocaml/origin.c gccost/runtimes/ocaml/origin.h \
  gccost/runtimes/ocaml/phases.c gccost/runtimes/ocaml/phases.h \
  gccost/runtimes/ocaml/pressure.c gccost/runtimes/ocaml/pressure.h \
  gccost/runtimes/ocaml/requests.c gccost/runtimes/ocaml/requests.h \
  gccost/runtimes/ocaml/roots.c gccost/runtimes/ocaml/roots.h \
  gccost/runtimes/ocaml/sites.c gccost/runtimes/ocaml/sites.h \
  gccost/runtimes/ocaml/stack_roots.c gccost/runtimes/ocaml/stack_roots.h \
  gccost/runtimes/ocaml/stale.c gccost/runtimes/ocaml/stale.h \
  gccost/runtimes/ocaml/tagging.c gccost/runtimes/ocaml/tagging.h \
  gccost/runtimes/ocaml/tracing.c gccost/runtimes/ocaml/tracing.h \
  gccost/runtimes/ocaml/unboxed.c gccost/runtimes/ocaml/unboxed.h \
  gccost/runtimes/ocaml/value.h \
  gccost/runtimes/rules.c gccost/runtimes/rules.h \
  gccost/runtimes/runtime.c gccost/runtimes/runtime.h \
  gccost/runtimes/sources.c gccost/runtimes/sources.h
gccost_amd64_linux_LDADD = libengine.a $(CORE_LIBS)

DESCRIPTIONS = gccost/runtimes/ocaml/ocaml4.runtime gccost/runtimes/ocaml/ocaml5.runtime
BUILT_SOURCES = descriptions.inc
descriptions.inc: $(DESCRIPTIONS)
	$(AM_V_GEN)for file in $^; do \
	  $(SED) 's/[\\"]/\\&/g; s/.*/"&\\n"/; $$s/$$/,/' "$$file" || exit; \
	done >$@.tmp && mv $@.tmp $@

PYTHON_FILES = \
  gccost/annotate/__init__.py \
  gccost/annotate/cli.py \
  gccost/annotate/commands/__init__.py \
  gccost/annotate/commands/annotate.py \
  gccost/annotate/commands/arguments.py \
  gccost/annotate/commands/check.py \
  gccost/annotate/commands/diff.py \
  gccost/annotate/commands/html.py \
  gccost/annotate/commands/run.py \
  gccost/annotate/commands/tune.py \
  gccost/annotate/comparison/__init__.py \
  gccost/annotate/comparison/alignment.py \
  gccost/annotate/comparison/changes.py \
  gccost/annotate/comparison/limits.py \
  gccost/annotate/comparison/matching.py \
  gccost/annotate/environment.py \
  gccost/annotate/errors.py \
  gccost/annotate/findings/__init__.py \
  gccost/annotate/findings/allocation.py \
  gccost/annotate/findings/boundary.py \
  gccost/annotate/findings/errors.py \
  gccost/annotate/findings/finding.py \
  gccost/annotate/findings/growth.py \
  gccost/annotate/findings/mutation.py \
  gccost/annotate/findings/requests.py \
  gccost/annotate/findings/rules.py \
  gccost/annotate/findings/verdict.py \
  gccost/annotate/installation.py \
  gccost/annotate/page/__init__.py \
  gccost/annotate/page/cells.py \
  gccost/annotate/page/charts.py \
  gccost/annotate/page/listings.py \
  gccost/annotate/page/overview.py \
  gccost/annotate/page/render.py \
  gccost/annotate/page/tables.py \
  gccost/annotate/profile/__init__.py \
  gccost/annotate/profile/callgrind.py \
  gccost/annotate/profile/heap.py \
  gccost/annotate/profile/ids.py \
  gccost/annotate/profile/merge.py \
  gccost/annotate/profile/model.py \
  gccost/annotate/profile/reader.py \
  gccost/annotate/profile/stubs.py \
  gccost/annotate/profile/values.py \
  gccost/annotate/reports/__init__.py \
  gccost/annotate/reports/as_json.py \
  gccost/annotate/reports/causes.py \
  gccost/annotate/reports/diff.py \
  gccost/annotate/reports/diff_json.py \
  gccost/annotate/reports/findings.py \
  gccost/annotate/reports/first_screen.py \
  gccost/annotate/reports/functions.py \
  gccost/annotate/reports/layout.py \
  gccost/annotate/reports/memory.py \
  gccost/annotate/reports/ordering.py \
  gccost/annotate/reports/overview.py \
  gccost/annotate/reports/source.py \
  gccost/annotate/reports/stubs.py \
  gccost/annotate/reports/terminal.py \
  gccost/annotate/reports/tuning.py \
  gccost/annotate/text.py \
  gccost/annotate/tuning/__init__.py \
  gccost/annotate/tuning/runner.py \
  gccost/annotate/tuning/search.py \
  gccost/annotate/tuning/settings.py \
  gccost/annotate/tuning/significance.py

bin_SCRIPTS = bin/gccost
bin/gccost: gccost/annotate/gccost.in Makefile
	$(AM_V_GEN)$(MKDIR_P) bin && $(SED) -e 's|[@]PYTHON@|$(PYTHON)|' -e 's|[@]VERSION@|$(VERSION)|' \
	  -e 's|[@]pkgdatadir@|$(pkgdatadir)|' -e 's|[@]tooldir@|$(tooldir)|' \
	  -e 's|[@]VALGRIND@|$(VALGRIND)|' $< >$@ && chmod +x $@

## The files keep their folders, so the package lands in $(pkgdatadir)/annotate.
packagedir = $(datadir)
nobase_dist_package_DATA = $(PYTHON_FILES) gccost/annotate/findings/reference.json \
  gccost/annotate/page/page.css gccost/annotate/page/page.html \
  gccost/annotate/page/parts.html gccost/annotate/page/sort.js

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
  gccost/runtimes/description.c gccost/runtimes/ocaml/names.c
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
EXTRA_DIST = $(DESCRIPTIONS) gccost/annotate/gccost.in
