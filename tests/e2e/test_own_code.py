# SPDX-License-Identifier: GPL-2.0-or-later
"""Source is found, and what a package allocates is charged to the user's line."""

import json
import os
import shutil
from collections import Counter

import pytest
from harness import NO_CACHES, execute, main_build_ocamls, profile
from toolchains import BUILDS, OCAMLS, PROGRAMS, output_of

BUILD = BUILDS[0]
MAIN_LINE, PACKAGE_LINE = "Pkg.bind 300 keep", "List.init n"


def gccost(folder, *arguments, **options):
    return output_of([BUILD.gccost, *arguments], cwd=folder, **options)


def profile_project(ocaml, project, recorded_root=None):
    """Builds as dune does, in a copy of the source. Dune 3 records another name for that copy."""
    build = project / "_build/default"
    for folder, name in ("bin", "main.ml"), ("src", "pkg.ml"):
        (build / folder).mkdir(parents=True)
        shutil.copy(PROGRAMS / "paths/package" / name, build / folder)
    shutil.copytree(build / "bin", project / "bin")
    mapping = {"BUILD_PATH_PREFIX_MAP": f"{recorded_root}={build}"} if recorded_root else {}
    command = ["ocamlopt", "-g", "-I", "src", "src/pkg.ml", "bin/main.ml", "-o", "main.exe"]
    output_of(command, cwd=build, env=ocaml.environment | mapping)
    shutil.rmtree(build / "src")
    return profile(BUILD, project, [build / "main.exe"], NO_CACHES)


def words_by_function(report):
    words = Counter()
    for site in report["sites"]:
        words[site["function"]] += site["allocated_words"]
    return words


def check_charged(report):
    words = words_by_function(report)
    assert not any(name.startswith("Pkg.") for name in words)
    assert words["Main.inner"] / words.total() == pytest.approx(0.75, abs=0.01)
    assert words["Main.outer"] / words.total() == pytest.approx(0.25, abs=0.01)
    top = report["sites"][0]
    assert (top["function"], top["line"], top["via"][0]["line"]) == ("Main.inner", 5, 3)
    assert sum(top["causes"].values()) == top["caused_Ir"]
    assert report["findings"][0]["function"] == "Main.inner"


@main_build_ocamls
def test_a_package_is_charged_to_the_line_that_called_it(build, ocaml, tmp_path):
    result = profile_project(ocaml, tmp_path, "/workspace_root")
    check_charged(result.json)
    report = gccost("/", "annotate", result.path)
    assert "Main.inner  main.ml:5  via pkg.ml:3" in report
    assert MAIN_LINE in report


@pytest.fixture(scope="module", params=[None, "/workspace_root"], ids=["dune2", "dune3"])
def moved(request, tmp_path_factory):
    """A project that is no longer where it was built, and has been cleaned."""
    folder = tmp_path_factory.mktemp("moved")
    profile_project(OCAMLS[0], folder / "before", request.param)
    shutil.rmtree(folder / "before/_build")
    (folder / "before").rename(folder / "project")
    (folder / "project/a/b/c/d/e/f").mkdir(parents=True)
    return folder / "project"


def test_source_is_found_from_anywhere_in_the_project(moved):
    for folder in moved, moved / "a/b/c/d/e/f":
        assert MAIN_LINE in gccost(folder, "annotate", moved / "profile.out")
    assert MAIN_LINE in gccost(moved, "html", "-o", "/dev/stdout")


def test_with_no_source_a_root_or_a_library_can_be_named(moved):
    def report(*options):
        return json.loads(gccost("/", "annotate", "--json", moved / "profile.out", *options))

    assert report()["sites"][0]["function"].startswith("Pkg.")
    check_charged(report("--source-root", moved))
    check_charged(report("--library", "pkg"))
    assert "no module named Lwt ran" in " ".join(report("--library=Pkg,Lwt")["notes"])
    groups = report("--source-root", moved / "bin", "--group-by", "library")["groups"]
    assert groups[0]["function"] == "Pkg"


def test_callers_leave_out_the_calls_within_packages(moved):
    command = "annotate", "--callers=inner", "--library=Main.outer"
    brief = gccost(moved, *command)
    assert "Main.outer" in brief
    assert "Pkg.bind" not in brief
    assert "Pkg.bind" in gccost(moved, *command, "--top=all")


def test_opams_copy_is_shown_but_is_not_the_users(moved, tmp_path):
    (tmp_path / "lib/pkg").mkdir(parents=True)
    shutil.copy(PROGRAMS / "paths/package/pkg.ml", tmp_path / "lib/pkg")
    switch = os.environ | {"OPAM_SWITCH_PREFIX": str(tmp_path)}
    assert PACKAGE_LINE in gccost(moved, "annotate", "--source", "pkg.ml", env=switch)
    check_charged(json.loads(gccost(moved, "annotate", "--json", env=switch)))


def test_a_file_that_only_shares_a_packages_path_is_not_its_source(moved, tmp_path):
    project = shutil.copytree(moved, tmp_path / "project")
    (project / "src").mkdir()
    (project / "src/pkg.ml").write_text("let unrelated = 1\n" * 5)
    check_charged(json.loads(gccost(project, "annotate", "--json")))
    assert "unrelated" not in gccost(project, "html", "-o", "-")


def test_each_moment_has_the_callers_of_that_time(tmp_path):
    result = profile(BUILD, tmp_path, [OCAMLS[0].compile("paths/turns", tmp_path)], NO_CACHES)
    report = json.loads(gccost(tmp_path, "annotate", "--json", "--library=Pkg", result.path))
    assert report["heap"][0]["sites"][0]["function"] == "Main.first"
    peaks = {site["function"]: site["peak_live_words"] for site in report["sites"] if site["via"]}
    assert peaks == pytest.approx({"Main.first": 900_000, "Main.second": 2_700_000}, rel=0.02)


def test_run_takes_the_reports_options(tmp_path):
    program = OCAMLS[0].compile("paths/package", tmp_path)
    (tmp_path / "elsewhere").mkdir()
    for name in "main.ml", "pkg.ml":
        (tmp_path / name).rename(tmp_path / "elsewhere" / name)
    options = [*NO_CACHES, "--source-root", "elsewhere", "--library", "Pkg"]
    report = execute([BUILD.gccost, "run", *options, "--", program], tmp_path).stderr
    assert MAIN_LINE in report
    assert "pkg.ml:3" not in report
    refused = execute([BUILD.gccost, "run", "--source-root=nowhere", program], tmp_path)
    assert (refused.returncode, refused.stderr.endswith("nowhere is not a folder\n")) == (2, True)
