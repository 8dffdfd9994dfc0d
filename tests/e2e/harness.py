# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs programs under the tool as a user would, and checks what must hold of every profile."""

import json
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

import pytest
from toolchains import BUILDS, OCAMLS, Build, output_of, runnable

CACHES = ["--I1=32768,8,64", "--D1=32768,8,64", "--LL=1048576,16,64"]
NO_CACHES = ["--cache-sim=no"]
PRINT_COUNTERS = {"OCAMLRUNPARAM": "v=0x400"}


def _setups(wanted, other_builds=BUILDS[1:]):
    """Each compiler with each build. Unless tests marked `long` are asked for, the oldest and the
    newest compiler take the main build, and the other builds take those between, or the newest."""
    ocamls = sorted(filter(wanted, OCAMLS), key=lambda ocaml: ocaml.version)
    usual = [(BUILDS[0], ocaml) for ocaml in ocamls[:1] + ocamls[-1:]]
    others = other_builds if BUILDS[1:] else BUILDS
    usual += product(others, ocamls[1:-1] or ocamls[-1:])
    setups = [
        pytest.param(*pair, marks=() if pair in usual else pytest.mark.long)
        for pair in product([BUILDS[0], *other_builds], ocamls)
    ]
    return pytest.mark.parametrize(("build", "ocaml"), setups, ids=str)


each_build = pytest.mark.parametrize("build", BUILDS, ids=str)
each_ocaml = _setups(lambda ocaml: ocaml.is_fully_supported)
main_build_ocamls = _setups(lambda ocaml: ocaml.is_fully_supported, other_builds=())
each_ocaml_5 = _setups(lambda ocaml: ocaml.is_5)
each_ocaml_4 = _setups(lambda ocaml: not ocaml.is_5)
each_old_ocaml = _setups(lambda ocaml: not ocaml.is_fully_supported)
each_ocaml_ever = _setups(lambda ocaml: True)
only_on = pytest.mark.only_on


def execute(command, folder, environment=None, **options):
    return subprocess.run(
        runnable(command, folder),
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        errors="backslashreplace",
        timeout=300,
        **options,
    )


def valgrind(build, folder, arguments, *, tool="gccost", variables=None, **options):
    command = [build.valgrind, f"--tool={tool}", *arguments]
    return execute(command, folder, build.environment | (variables or {}), **options)


def totals_in(path):
    """The `totals:` line of any Callgrind file, by event."""
    text = Path(path).read_text(errors="replace")
    events, totals = (re.search(f"^{key}: (.*)", text, re.M)[1] for key in ("events", "totals"))
    counts = list(map(int, totals.split()))
    return dict(zip(events.split(), counts + [0] * 20, strict=False))


def callgrind(build, folder, arguments, **options):
    arguments = ["--callgrind-out-file=callgrind.txt", *arguments]
    valgrind(build, folder, arguments, tool="callgrind", **options)
    return totals_in(folder / "callgrind.txt")


def callgrind_annotate(build, path, *options, folder=None):
    """Instructions by "file:function", with the total under "PROGRAM TOTALS"."""
    script = build.valgrind.with_name("callgrind_annotate")
    command = ["perl", script, "--auto=no", "--threshold=100", "--show=Ir", *options, path]
    done = execute(command, folder or path.parent)
    assert (done.returncode, done.stderr) == (0, "")
    rows = re.findall(r"^ *([\d,]+) \( *[\d.]+%\) +(.*?)(?: \[.*\])?$", done.stdout, re.M)
    return {name: int(count.replace(",", "")) for count, name in rows}


@dataclass
class Profile:
    build: Build
    path: Path
    done: subprocess.CompletedProcess | None = None

    def __post_init__(self):
        self.json = json.loads(output_of([self.build.gccost, "annotate", "--json", self.path]))
        self.functions = {function["name"]: function for function in self.json["functions"]}
        self.total = self.json["total"]["Ir"]
        self._check_sums()
        if self.json["sites"] is not None:
            self._check_causes()
            self._check_paths()

    def _check_sums(self):
        report = self.json
        for event, total in report["total"].items():
            assert sum(f["self"][event] for f in report["functions"]) == total
            for function in report["functions"]:
                assert function["self"][event] <= function["inclusive"][event] <= total, function
            if report["gc"]:
                assert report["gc"][event] + report["mutator"][event] == total
        if report["gc"]:
            columns = totals_in(self.path)
            assert columns["GcIr"] == report["gc"]["Ir"]
            assert columns["MutIr"] == report["mutator"]["Ir"]
            for phase in "minor", "roots", "mark", "sweep", "compact":
                assert columns[f"Gc{phase.title()}Ir"] == self.role(phase)

    def _check_causes(self):
        columns, report = totals_in(self.path), self.json
        for event in "Ir", "L1m", "LLm":
            if total := columns.get(f"Gc{event}"):
                assert columns[f"Caused{event}"] == total
                assert sum(site[f"caused_{event}"] for site in report["sites"]) == total
                if report["runtime"]["name"] == "ocaml":
                    assert sum(reason["cost"][event] for reason in report["reasons"]) == total
        for function in report["functions"]:
            caused = function["self"]["CausedIr"], function["inclusive"]["CausedIr"]
            assert caused[0] <= caused[1] <= columns["GcIr"], function

    def _check_paths(self):
        def place(each):
            return each["function"], each["file"], each["line"]

        words = "allocated", "promoted", "major", "live_at_peak", "live_at_exit"
        for key in "caused_Ir", *(f"{name}_words" for name in words):
            rest = Counter({place(site): site[key] or 0 for site in self.json["sites"]})
            for path in self.json["paths"]:
                rest[place(path["site"])] -= path[key] or 0
            assert not any(rest.values()), key

    def check_words_against_the_runtime(self):
        counters = runtime_counters(self.done.stderr)
        counters["major_words"] -= counters["promoted_words"]
        counters["allocated_words"] = counters["minor_words"]
        for key in "allocated_words", "promoted_words", "major_words":
            ours = sum(site[key] for site in self.json["sites"])
            assert ours == pytest.approx(counters[key], rel=0.001), key
        counts = Counter()
        for reason in self.json["reasons"]:
            counts[reason["collection"]] += reason["count"]
        assert [counts[kind] for kind in ("minor", "major", "compaction")] == list(
            self.json["collections"].values()
        )

    def findings(self, *severities):
        """Counts by (kind, function)."""
        return {
            (finding["kind"], finding["function"]): finding["count"]
            for finding in self.json["findings"]
            if not severities or finding["severity"] in severities
        }

    def role(self, name):
        return (self.json["phases"] | self.json["parts"]).get(name, {"Ir": 0})["Ir"]

    def inclusive(self, name, event="Ir"):
        return self.functions[name]["inclusive"][event]

    def in_units(self, instructions):
        """In calls of the program's `burn`, which has the same cost every time."""
        burn = next(f for name, f in self.functions.items() if name.endswith("burn"))
        return round(instructions * burn["calls"] / burn["self"]["Ir"])

    def units(self, names, prefix=""):
        return {name: self.in_units(self.inclusive(prefix + name)) for name in names}

    @cached_property
    def graph(self):
        """Instructions by (caller, callee), read straight from the file."""
        names, current, edges = {}, {}, Counter()
        lines = iter(self.path.read_text(errors="replace").splitlines())
        for line in lines:
            if match := re.fullmatch(r"(c?fn)=\((\d+)\)(?: (.*))?", line):
                current[match[1]] = names.setdefault(match[2], match[3])
            elif line.startswith("calls="):
                edges[current["fn"], current["cfn"]] += int(next(lines).split()[1])
        return edges

    def callers(self, name):
        return {caller for caller, callee in self.graph if callee == name}


def profile(build, folder, command, options=(), **others):
    path = folder / "profile.out"
    done = valgrind(build, folder, [f"--gccost-out-file={path}", *options, *command], **others)
    assert path.exists(), done.stderr
    return Profile(build, path, done)


def runtime_counters(text):
    """What OCAMLRUNPARAM=v=0x400 prints at exit."""
    return {name: int(value) for name, value in re.findall(r"^(\w+): (\d+)$", text, re.M)}
