# SPDX-License-Identifier: GPL-2.0-or-later
"""What the tool does not read on arm64 is said to be unknown, and passes no check."""

import pytest
from harness import NO_CACHES, execute, only_on, profile
from toolchains import BUILDS, DEBIAN_PYTHON, compile_haskell, compile_mlton, output_of

pytestmark = only_on("arm64", "the heaps of these runtimes are not read")

COMMANDS = {
    "cpython": lambda folder: [DEBIAN_PYTHON, "-S", "-c", "import gc; gc.collect()"],
    "mlton": lambda folder: [compile_mlton("mlton/ffi.sml", folder)],
    "ghc": lambda folder: [compile_haskell("ghc/Trees.hs", folder), 1],
}


@pytest.mark.parametrize("runtime", COMMANDS)
def test_sites_that_are_not_ported_say_so(runtime, tmp_path):
    result = profile(BUILDS[0], tmp_path, COMMANDS[runtime](tmp_path), NO_CACHES)
    assert result.json["runtime"]["name"] == runtime
    assert result.json["gc"]["Ir"] > 0
    assert result.json["sites"] is result.json["stubs"] is None
    assert "arm64" in result.json["unchecked"][0]["why"]
    screen = " ".join(output_of([BUILDS[0].gccost, "annotate", result.path]).split())
    assert "not read on arm64" in screen
    assert "No findings" not in screen
    assert execute([BUILDS[0].gccost, "check", result.path], tmp_path).returncode == 2
