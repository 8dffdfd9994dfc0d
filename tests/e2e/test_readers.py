# SPDX-License-Identifier: GPL-2.0-or-later
"""KCachegrind and callgrind_annotate accept the profile, and agree with it."""

import os
import select
import signal
import subprocess

import pytest
from harness import callgrind_annotate, each_build, each_ocaml, profile

HOSTILE = b"<b>[red]\x1b[31m\n\xff"


def kcachegrind_messages(path):
    """What it prints until it has loaded the file and selected a function."""
    folder = str(path.parent)
    variables = {"QT_QPA_PLATFORM": "offscreen", "HOME": folder, "XDG_RUNTIME_DIR": folder}
    with subprocess.Popen(
        ["dbus-run-session", "kcachegrind", path],
        env=os.environ | variables | {"XDG_CONFIG_HOME": folder},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        text = b""
        while b"Selected" not in text and select.select([process.stderr], [], [], 120)[0]:
            if not (more := os.read(process.stderr.fileno(), 4096)):
                break
            text += more
        os.killpg(process.pid, signal.SIGKILL)
    return text.decode(errors="replace")


def check_readers(result):
    flat = callgrind_annotate(result.build, result.path)
    assert flat.pop("PROGRAM TOTALS") == sum(flat.values()) == result.total
    # From the source folder, it knows files by other names than from elsewhere.
    for folder in result.path.parent, "/usr":
        rows = callgrind_annotate(result.build, result.path, "--inclusive=yes", folder=folder)
        assert max(rows.values()) == result.total

    messages = kcachegrind_messages(result.path)
    assert "Selected" in messages
    assert "Loading" not in messages
    return rows


@each_ocaml
def test_an_ocaml_profile(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/maps.ml", tmp_path), 10000])
    rows = check_readers(result)
    for name in "Stdlib.Map.add", "Stdlib.Hashtbl.replace", "caml_call_gc":
        (cost,) = (cost for row, cost in rows.items() if row.endswith(f":{name}"))
        assert cost == result.inclusive(name)


@each_build
@pytest.mark.parametrize("cache", ["yes", "no"])
def test_recursion_threads_and_odd_arguments(build, cc, tmp_path, cache):
    program = cc("control.c", "-O2", "-pthread", output="odd\nname")
    result = profile(build, tmp_path, [program, HOSTILE], [f"--cache-sim={cache}"])
    check_readers(result)
    assert b"\x1b" not in result.path.read_bytes()


def test_kcachegrind_complains_of_a_bad_line(tmp_path):
    """Shows that the silence in the other tests means something."""
    (tmp_path / "bad").write_text("# callgrind format\nevents: Ir\nfn=main\n1 5\nnonsense\n")
    assert "Loading" in kcachegrind_messages(tmp_path / "bad")
