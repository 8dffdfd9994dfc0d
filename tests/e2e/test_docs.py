# SPDX-License-Identifier: GPL-2.0-or-later
"""Links in the docs lead somewhere, every option is there, and the README tells the truth."""

import os
import re

import pytest
from harness import execute, valgrind
from toolchains import BUILDS, OCAMLS, ROOT, output_of

BUILD = BUILDS[0]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-").lower() for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"


def test_the_pages_that_files_name_are_there():
    folders = ROOT / "gccost", ROOT / "callgrind-compat", ROOT / "tests", ROOT / "docs"
    command = ["grep", "-rIoh", r"docs/[a-z-]*\.md", ROOT / "bootstrap", *folders]
    names = set(output_of(command).split())
    assert {name for name in names if not (ROOT / name).exists()} == set()


def test_every_option_is_documented(tmp_path):
    commands = re.findall(r"^    (\w+)", output_of([BUILD.gccost, "--help"]), re.M)
    usages = [output_of([BUILD.gccost, command, "--help"]) for command in commands]
    usages.append(valgrind(BUILD, tmp_path, ["--help"]).stdout.partition("options for gccost:")[2])
    option = r"--[A-Za-z][\w-]*\w"
    offered = set(re.findall(rf"^ {{2,4}}(?:-\w[^,\n]*, )?({option})", "\n".join(usages), re.M))
    assert {"--callers", "--gc-fn"} <= offered
    reference = "".join(
        (ROOT / "docs" / name).read_text() for name in ("commands.md", "controls.md")
    )
    assert offered - set(re.findall(option, reference)) == set()


def test_following_the_readme(tmp_path):
    readme = (ROOT / "README.md").read_text()
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    environment = OCAMLS[0].environment
    environment = environment | {"PATH": f"{BUILD.gccost.parent}{os.pathsep}{environment['PATH']}"}

    def typed(*commands):
        done = execute(["sh", "-ec", "\n".join(commands)], tmp_path, environment)
        assert done.returncode == 0, done.stderr
        return done

    build, run = re.findall(r"^\$ (.*)", readme, re.M)
    before = typed(build, run)
    assert before.stdout in readme
    finding = re.search(r"of the run: (.*\n(?:   .*\n)+)", readme)[1]
    assert finding in before.stderr

    after = typed(re.search(r"^sed .*", readme, re.M)[0], build.partition("&&")[2], run)
    assert after.stdout == before.stdout
    assert "No findings." in after.stderr
    share_before, share_after = (
        float(re.search(r"^GC ([\d.]+)%", done.stderr, re.M)[1]) for done in (before, after)
    )
    assert share_after < share_before / 5
