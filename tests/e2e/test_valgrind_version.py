# SPDX-License-Identifier: GPL-2.0-or-later
"""A tool that was built for another Valgrind says so, and no other does."""

import shutil
from itertools import permutations

import pytest
from harness import each_build, execute, valgrind
from toolchains import ARCH, BUILDS, output_of

STOCK_TOOL = f"none-{ARCH}-linux"
each_pair = pytest.mark.parametrize(("build", "other"), list(permutations(BUILDS, 2)), ids=str)


def version_of(build):
    return output_of([build.valgrind, "--version"]).strip().removeprefix("valgrind-")


def upgraded(build, folder, stock):
    """The build's tool, among the files of the folder `stock`."""
    tools = folder / "tools"
    tools.mkdir()
    for file in stock.iterdir():
        (tools / file.name).symlink_to(build.tools / file.name if "gccost" in file.name else file)
    return tools


def run_from(build, tools):
    variables = {"VALGRIND_LIB": str(tools)}
    return valgrind(build, tools.parent, ["-q", "touch", "ran"], variables=variables)


def check_refusal(build, tools, version):
    command = tools.with_name("gccost")
    shutil.copy(build.gccost, command)
    command.write_text(command.read_text().replace(str(build.tools), str(tools)))
    by_command = execute([command, "run", "touch", "ran"], tools.parent)
    for done, status in (run_from(build, tools), 1), (by_command, 2):
        (line,) = done.stderr.splitlines()
        assert f"built for Valgrind {version_of(build)}, but {tools} is of" in line
        assert f"Valgrind {version}. To rebuild it" in line
        assert done.returncode == status
    assert not tools.with_name("ran").exists()


@each_pair
def test_another_valgrinds_tools_are_refused(build, other, tmp_path):
    check_refusal(build, upgraded(build, tmp_path, other.tools), version_of(other))


@each_pair
def test_another_launcher_gets_a_warning(build, other, tmp_path):
    done = run_from(other, upgraded(build, tmp_path, build.tools))
    assert f"built for Valgrind {version_of(build)}" in done.stderr
    assert f"is {version_of(other)}." in done.stderr
    assert "To rebuild it" in done.stderr
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("offset", [0, 2**16 - 12], ids=["first", "across two reads"])
def test_a_longer_version_is_another(tmp_path, offset):
    build = BUILDS[0]
    version = version_of(build) + ".RC1"
    tools = upgraded(build, tmp_path, build.tools)
    (tools / STOCK_TOOL).unlink()
    (tools / STOCK_TOOL).write_text("\0" * offset + f"valgrind-{version}\n")
    check_refusal(build, tools, version)


@each_build
@pytest.mark.parametrize("stock_tool", ["rebuilt", "without a version", "missing"])
def test_there_is_no_false_alarm(build, tmp_path, stock_tool):
    tools = upgraded(build, tmp_path, build.tools)
    path, decoys = tools / STOCK_TOOL, b"/src/valgrind-9.9.9/none\0valgrind-\n\0valgrind-9"
    original = path.read_bytes()
    path.unlink()
    if stock_tool != "missing":
        path.write_bytes(decoys + original if stock_tool == "rebuilt" else decoys)
    done = run_from(build, tools)
    assert (done.returncode, done.stderr) == (0, "")
