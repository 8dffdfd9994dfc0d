# SPDX-License-Identifier: GPL-2.0-or-later
"""What gccost watch makes of real stacks and code. It needs no perf, so it runs under emulation."""

import os
import re
from collections import Counter

from cli.installation import Installation
from cli.watching import descriptions
from cli.watching.address_space import AddressSpace, Binaries
from cli.watching.elf import Elf
from cli.watching.perf_stream import Decoder
from cli.watching.process import read_mappings
from cli.watching.roles import PROGRAM, Classifier
from harness import main_build_ocamls
from toolchains import EMULATED, ROOT, output_of

N_SAMPLES = 3000
# qemu then takes a signal at any instruction, and signs return addresses as newer processors do.
EMULATOR = ["emulate", "-one-insn-per-tb", "-cpu", "max,pauth-impdef=on"] if EMULATED else []


def address_space(maps):
    binaries = Binaries(descriptions.built_in(Installation("", "", "", ROOT / "gccost/runtimes")))
    space = AddressSpace()
    for mapping in read_mappings(maps):
        if mapping.is_code:
            space.add(mapping, binaries.mapped(os.getpid(), mapping))
    return space


@main_build_ocamls
def test_each_sample_has_the_role_that_the_runtime_says(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/self_sampling", tmp_path)
    output_of([*EMULATOR, program, N_SAMPLES], cwd=tmp_path)
    samples = Decoder(Elf(program).architecture).feed((tmp_path / "samples").read_bytes())
    space, classifier = address_space((tmp_path / "maps").read_text()), Classifier()
    assert (space.problem, len(samples)) == (None, N_SAMPLES)

    found = {letter: Counter() for letter in "mMp"}
    for sample, truth in zip(samples, (tmp_path / "truth").read_text(), strict=True):
        role = classifier.role_of(space.walk(sample)) or PROGRAM
        found[truth][role.generation if role.is_collector else "program"] += 1
    assert min(map(Counter.total, found.values())) > N_SAMPLES / 30
    for truth, kind in ("m", "minor"), ("M", "major"):
        assert found[truth][kind] > 0.99 * found[truth].total(), found
    # The collector does a little before it calls the first hook, and after the second.
    assert found["p"].total() - found["p"]["program"] < 0.03 * N_SAMPLES, found


@main_build_ocamls
def test_direct_calls_are_those_that_objdump_finds(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/maps.ml", tmp_path)
    listing = output_of(["objdump", "--disassemble", "--no-show-raw-insn", program])
    direct = r"^ +\w+:\t(?:call|bl)\s+([0-9a-f]+) <.*\n +(\w+):"
    calls = {int(after, 16): int(to, 16) for to, after in re.findall(direct, listing, re.M)}
    jumps = re.findall(r"^ +\w+:\t(?:jmp|b)\s+[0-9a-f]+ <.*\n +(\w+):", listing, re.M)
    elf = Elf(program)
    assert len({to > after for after, to in calls.items()}) == 2
    assert {after: elf.call_target(after) for after in calls} == calls
    # On amd64, the bytes before a short jump may look like a call.
    assert sum(elf.call_target(int(after, 16)) is not None for after in jumps) < len(jumps) / 20
