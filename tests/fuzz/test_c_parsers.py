# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs libFuzzer on the tool's parsers, from valid samples."""

import shutil
import struct
import subprocess

import pytest
from effort import FACTOR, IS_SEEDED, MOST_MEGABYTES, MOST_SECONDS
from toolchains import ARCH, BUILDS, ROOT, output_of

PROBE_ARGUMENTS = {
    "amd64": "-4@%edi 8@16(%rsp,%rax,8) -4@$2 8@local+8(%rip)",
    "arm64": "-4@x0 8@[sp, 16] -4@2 8@[x1, x2, lsl 3] 8@[x3]",
}

# Something for each part of the ELF reader.
ASSEMBLY = f"""
    .globl _start
    .type _start, @function
_start:
    .cfi_startproc
    ret
    .cfi_endproc
    .section .tbss, "awT", @nobits
local: .zero 8
    .section .note.stapsdt, "", @note
    .long 8, 2f - 1f, 3
    .asciz "stapsdt"
1:  .quad _start, 0, 0
    .asciz "toy", "gc", "{PROBE_ARGUMENTS[ARCH]}"
2:
"""


def descriptions(corpus):
    for path in ROOT.glob("gccost/runtimes/*/*.runtime"):
        shutil.copy(path, corpus)


def elf_files(corpus):
    command = ["gcc", "-nostdlib", "-static", "-Wl,--nmagic", "-x", "assembler", "-"]
    output_of([*command, "-o", corpus / "program"], input=ASSEMBLY)


def frame_tables(corpus):
    """An allocation of one block with one live register, then its location and the names."""
    descriptor = struct.pack("<QHHHBBI4x", 0x1000, 16 | 3, 1, 3, 1, 2, 8)
    location = struct.pack("<II", 8, 17 << 12)
    (corpus / "table").write_bytes(
        descriptor + location + struct.pack("<i", 11) + b"Main.f\0a.ml\0"
    )


@pytest.mark.parametrize(
    ("parser", "write_samples", "runs"),
    [
        ("description", descriptions, 30_000),
        ("elf", elf_files, 200_000),
        ("frametable", frame_tables, 200_000),
    ],
)
def test_any_input_is_safe(tmp_path, parser, write_samples, runs):
    output_of(["make", "-C", BUILDS[0].folder, f"fuzz-{parser}"])
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    write_samples(corpus)
    options = {
        "seed": 1 if IS_SEEDED else 0,
        "runs": runs * FACTOR,
        "reload": 0,
        "timeout": MOST_SECONDS,
        "rss_limit_mb": MOST_MEGABYTES,
        "artifact_prefix": f"{tmp_path}/",
    }
    command = [BUILDS[0].folder / f"fuzz-{parser}", *(f"-{k}={v}" for k, v in options.items())]
    done = subprocess.run([*command, corpus], capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr[-8000:]
