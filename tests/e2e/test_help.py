# SPDX-License-Identifier: GPL-2.0-or-later
"""The manual pages and the shell's completion offer what --help does."""

import re
import shlex

import pytest
from harness import each_build, execute, valgrind
from toolchains import BUILDS, output_of

BUILD = BUILDS[0]
OPTION = r"--[A-Za-z][\w-]*"


def page(build, name):
    path = build.folder / "prefix/share/man/man1" / name
    done = execute(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=999n", path], path.parent)
    assert (done.returncode, done.stderr) == (0, "")
    assert "@" not in done.stdout.replace(str(build.folder), "")
    return done.stdout


def completions(line, folder):
    """Splits the line as bash does, where "=" is a word."""
    words = [str(BUILD.gccost), *re.findall(r"=|[^ =]+|(?<= )$", line)]
    script = f"""
        . /usr/share/bash-completion/bash_completion
        . {shlex.quote(str(BUILD.folder))}/prefix/share/bash-completion/completions/gccost
        compopt() {{ :; }}
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        COMP_LINE={shlex.quote(f"{words[0]} {line}")} COMP_POINT=${{#COMP_LINE}}
        _gccost "${{COMP_WORDS[0]}}"
        echo "${{COMPREPLY[@]}}"
    """
    return set(output_of(["bash", "-c", script], cwd=folder).split())


def test_every_command_has_all_its_options(tmp_path):
    commands = re.findall(r"^    (\w+)", output_of([BUILD.gccost, "--help"]), re.M)
    assert {"run", "annotate"} <= set(commands)
    assert completions(" ", tmp_path) == {*commands, "--help", "--version"}
    sections = dict(
        re.findall(r"^   gccost (\w+)\n((?:    .*\n|\n)*)", page(BUILD, "gccost.1"), re.M)
    )
    assert list(sections) == commands
    for command in commands:
        usage = output_of([BUILD.gccost, command, "--help"])
        options = set(re.findall(rf"^  (?:-\w[^,\n]*, )?({OPTION})", usage, re.M))
        assert options - {"--help"} <= set(re.findall(OPTION, sections[command]))
        assert options <= completions(f"{command} --", tmp_path)


@each_build
def test_the_tools_page_has_all_of_its_help(build, tmp_path):
    usage = valgrind(build, tmp_path, ["--help"]).stdout.partition("user options for gccost:")[2]
    entries = [" ".join(line.split()) for line in usage.splitlines() if line.startswith("    ")]
    assert "--cache-sim=yes|no" in " ".join(entries)
    text = " ".join(page(build, "valgrind-gccost.1").split())
    assert [entry for entry in entries if entry not in text] == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ann", {"annotate"}),
        ("annotate --sort g", {"gc", "gc-inclusive"}),
        ("annotate --sort=c", {"calls"}),
        ("annotate --json p", {"p.out"}),
        ("check --baseline ", {"p.out"}),
        ("run --ffi", {"--ffi-audit="}),
        ("run --trace-children=", {"yes", "no"}),
        ("run --cache-sim=n", {"no"}),
        ("run --runtime=p", {"p.out"}),
        ("run --gccost-out-file=", {"p.out"}),
        ("run --cache-sim=no -- printen", {"printenv"}),
    ],
)
def test_completion(tmp_path, line, expected):
    (tmp_path / "p.out").touch()
    assert completions(line, tmp_path) == expected
