# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost watch on runtimes other than OCaml: a whole share, or the cause and the remedy."""

import json
import re
import subprocess

import pytest
from harness import NO_CACHES, execute
from test_watch import WATCH, perf  # noqa: F401
from toolchains import BUILDS, DEBIAN_PYTHON, PROGRAMS, output_of

pytestmark = pytest.mark.usefixtures("perf")

LUA_LOOP = "while os.clock() < 0.3 do for _ = 1, 9999 do local _ = {} end end"
LUA_HOST = f"""
#include <gc.h>
#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>
int main(void) {{
   GC_INIT();
   lua_State* state = luaL_newstate();
   luaL_openlibs(state);
   return luaL_dostring(state, "{LUA_LOOP}");
}}
"""


def total_of(folder, *arguments):
    done = execute([*WATCH, "--json", "--frequency=1999", *arguments], folder)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stderr.splitlines()[-1])


def lua_host(folder, libgc):
    """Lua collects, and libgc is only linked. No debug package is found without a build id."""
    library = output_of(["gcc", "-print-file-name=libgc.so.1"]).strip()
    output_of(["objcopy", "--remove-section=.note.gnu.build-id", library, folder / "libgc.so.1"])
    flags = ["-l:liblua5.4.a", libgc, "-lm", f"-Wl,-rpath,{folder}"]
    output_of(["gcc", "-xc", "-", "-o", folder / "host", *flags], input=LUA_HOST)
    return folder / "host"


def test_a_collector_that_is_only_linked_hides_no_other(tmp_path):
    total = total_of(tmp_path, "--", lua_host(tmp_path, "-l:libgc.a"))
    assert total["runtime"]["name"] == "lua" and total["phases"]["sweep"] > 0.05
    # Lua's minor collections mark and sweep too.
    assert total["minor_share"] is total["major_share"] is None


def test_the_share_of_one_collector_in_two_must_be_asked_for(tmp_path):
    host = lua_host(tmp_path, "-lgc")
    total = total_of(tmp_path, "--", host)
    assert total["gc_share"] is None
    assert re.search("libgc.so.1 has no symbols.*libgc1-dbgsym.*--runtime=lua", total["problem"])
    assert total_of(tmp_path, "--runtime=lua", "--", host)["gc_share"] > 0.05


def test_probes_cannot_be_sampled(cc, tmp_path):
    total = total_of(tmp_path, "--", DEBIAN_PYTHON, PROGRAMS / "cpython/trees.py", 1)
    if total["gc_share"] is None:  # unless its debug package is installed
        assert re.search("CPython.*only probes.*gccost run", total["problem"])
    lines = "gccost-runtime 1\nname Toy\nrequires toy:gc-start\nprobe toy:gc-start phase mark\n"
    (tmp_path / "toy").write_text(f"{lines}phase sweep toy_full_collections\n")
    total = total_of(tmp_path, "--runtime=./toy", "--", cc("toy_probes.c"))
    assert total["gc_share"] is None and "only probes show it in prog" in total["problem"]


@pytest.mark.parametrize("is_stripped", [False, True])
def test_under_the_tool(tmp_path, is_stripped):
    stripping = ["--remove-section=.note.gnu.build-id"] * is_stripped
    output_of(["objcopy", *stripping, "/usr/bin/lua5.4", tmp_path / "lua"])
    script = "print() io.stdout:flush() while true do local _ = {} end"
    command = [BUILDS[0].valgrind, "-q", "--tool=gccost", *NO_CACHES, "./lua", "-e", script]
    options = {"cwd": tmp_path, "env": BUILDS[0].environment, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **options) as lua:
        try:
            lua.stdout.readline()
            report = output_of([*WATCH, "--interval=0.2", "--count=3", lua.pid])
        finally:
            lua.kill()
    assert ("liblua5.4-0-dbg" in report, "minor GCs" in report) == (is_stripped, not is_stripped)
    assert not re.search("promoted|allocated|C memory", report)
