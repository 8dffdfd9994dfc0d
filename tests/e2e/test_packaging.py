# SPDX-License-Identifier: GPL-2.0-or-later
"""configure, the tarball and the Debian package. These build without optimising, to be quick."""

import os
import re
import tarfile

import pytest
from harness import execute
from toolchains import ARCH, ROOT, output_of


@pytest.fixture
def make(tmp_path):
    output_of([ROOT / "configure"], cwd=tmp_path)
    return lambda *arguments: output_of(["make", "-C", tmp_path, *arguments])


@pytest.mark.parametrize(
    ("argument", "platform"),
    [
        ("--host=riscv64-linux-gnu", "riscv64"),
        ("--host=x86_64-darwin", "darwin"),
        ("PKG_CONFIG_PATH=.", "x86-linux"),
    ],
)
def test_configure_stops_on_another_platform(tmp_path, argument, platform):
    fields = "platform=x86-linux", "Name: Valgrind", "Description: 32 bits", "Version: 3.19.0"
    (tmp_path / "valgrind.pc").write_text("\n".join(fields))
    done = execute([ROOT / "configure", argument], tmp_path)
    assert done.returncode != 0
    assert re.search(f"error: gccost runs on amd64 .*Linux only.*{platform}", done.stderr)
    assert not (tmp_path / "Makefile").exists()


def test_the_tarball_is_whole_and_passes_distcheck(make, tmp_path):
    make("distcheck", "DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O0")
    with tarfile.open(*tmp_path.glob("*.tar.gz")) as tarball:
        names = {name.partition("/")[2] for name in tarball.getnames()}
    assert [name for name in names if name.endswith((".o", ".pyc"))] == []
    if (ROOT / ".git").exists():
        assert set(output_of(["git", "ls-files"], cwd=ROOT).splitlines()) - names == set()


def test_the_package(make, tmp_path):
    make("deb", "DEB_BUILD_OPTIONS=noopt nocheck")
    (package,) = tmp_path.glob("*.deb")
    root = tmp_path / "root"
    output_of(["dpkg-deb", "--extract", package, root])
    assert os.listdir(root / "usr/libexec/valgrind") == [f"gccost-{ARCH}-linux"]
    assert (root / "usr/share/man/man1/gccost.1.gz").exists()
    assert (root / "usr/share/bash-completion/completions/gccost").exists()

    version = output_of(["dpkg-deb", "--field", package, "Version"]).strip()
    assert f'"{version}"' in (root / "usr/bin/gccost").read_text()

    depends = output_of(["dpkg-deb", "--field", package, "Depends"])
    limits = re.findall(r"valgrind \((\S+) (\S+)\)", depends)

    def allows(version):
        commands = (["dpkg", "--compare-versions", version, *limit] for limit in limits)
        return all(execute(command, tmp_path).returncode == 0 for command in commands)

    installed = output_of(["dpkg-query", "--show", "--showformat=${Version}", "valgrind"])
    series, patch = re.match(r"(\d+:\d+\.\d+)\.(\d+)", installed).groups()
    assert allows(installed)
    assert allows(f"{installed}+deb1")
    assert not allows(f"{series}.{int(patch) + 1}-1")
    assert not allows("1:3.18.1-1")
