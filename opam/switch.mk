# SPDX-License-Identifier: GPL-2.0-or-later
# What an opam switch needs beyond `make install`. gccost.opam runs this in a configured source folder.
include Makefile

# The tool contains Valgrind's core. opam watches this file, and so knows when to rebuild it.
gccost.config: FORCE
	file='$(VALGRIND_PC_FOLDER)/valgrind.pc' && sum=$$(sha256sum <"$$file") && \
	printf 'opam-version: "2.0"\nfile-depends: [["%s" "sha256=%s"]]\n' "$$file" "$${sum%% *}" >$@

# opam removes only what it saw installed, so -B keeps Python from adding to the caches of `install`.
# A `remove` field would not do: opam skips the whole removal if it cannot fetch the source for it.
install-in-switch: install
	$(SED) -i '1s/$$/ -B/' '$(bindir)/gccost'
	PYTHONPATH=gccost $(PYTHON) -B opam/launcher.py '$(VALGRIND)' '$(tooldir)' \
	  <opam/valgrind.in >opam/valgrind
	$(INSTALL_SCRIPT) opam/valgrind '$(bindir)/valgrind'

.PHONY: install-in-switch
