# SPDX-License-Identifier: GPL-2.0-or-later
"""The machine code that the tool makes itself, and the short cuts that it takes."""

import pytest
from harness import CACHES, each_build, execute, only_on, profile
from toolchains import OCAMLS


def costs(result):
    return {name: (f["calls"], f["self"], f["inclusive"]) for name, f in result.functions.items()}


@each_build
@pytest.mark.parametrize(
    "options",
    [CACHES, ["--cache-sim=no"], [*CACHES, "--toggle-collect=outer"]],
    ids=lambda o: o[-1],
)
def test_machine_code_and_ir_agree_and_keep_the_programs_registers(build, cc, tmp_path, options):
    command = [cc("full_registers.c", "-O2", "-static", "-ffp-contract=off"), "2"]
    own, only_ir = (
        profile(build, tmp_path, command, [*options, "--sanity-level=2", f"--gccost-only-ir={ir}"])
        for ir in ("no", "yes")
    )
    assert own.done.stdout == only_ir.done.stdout == execute(command, tmp_path).stdout != ""
    assert costs(own) == costs(only_ir)


@each_build
@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("32768,8,64", "262144,16,64"),
        ("49152,12,64", "327680,20,64"),
        ("4096,8,64", "45056,11,64"),
        ("4096,8,64", "65536,2,64"),
    ],
)
def test_the_usual_caches_miss_as_any_other_does(build, cc, tmp_path, first, last):
    command = [cc("scattered_lines.c", "-O2", "-static")]
    caches = ["--I1=2048,8,64", f"--D1={first}", f"--LL={last}"]
    usual, general = (
        profile(build, tmp_path, command, [*caches, f"--gccost-only-ir={ir}"])
        for ir in ("no", "yes")
    )
    assert costs(usual) == costs(general)
    cost = usual.functions["main"]["inclusive"]
    assert all(cost[event] > 100 for event in ("I1mr", "ILmr", "D1mr", "DLmr", "D1mw", "DLmw"))
    assert cost["DLmr"] < 0.9 * cost["D1mr"]


@each_build
def test_inclusive_misses_outgrow_their_packed_fields(build, cc, tmp_path):
    caches = ["--I1=32768,8,64", "--D1=32768,8,64", "--LL=65536,16,64"]
    result = profile(build, tmp_path, [cc("full_registers.c", "-O2"), "400"], caches)
    for event in "D1mr", "DLmr":
        # A sweep misses on each of its lines, and on a few of the stack and of constants.
        assert 2 * 2**21 < 1200 * 4096 <= result.inclusive("outer", event) <= 1200 * (4096 + 8)
        assert result.inclusive("sweep", event) == result.functions["sweep"]["self"][event]


@only_on("amd64", "elsewhere, returns are left to Valgrind")
@each_build
def test_a_return_reaches_code_that_was_replaced_meanwhile(build, cc, tmp_path):
    result = profile(build, tmp_path, [cc("replaced_caller_amd64.c")], ["--smc-check=none"])
    assert result.done.stdout == "001112223"


@only_on("amd64", "the program is in its assembly language")
@each_build
@pytest.mark.parametrize("only_ir", ["no", "yes"])
@pytest.mark.parametrize("case", ["masks", "address"])
def test_awkward_blocks_run_as_they_do_natively(build, cc, tmp_path, case, only_ir):
    command = [cc("odd_blocks_amd64.c", "-O2"), case]
    result = profile(build, tmp_path, command, [f"--gccost-only-ir={only_ir}"])
    assert result.done.stdout == execute(command, tmp_path).stdout != ""
    if case == "masks":
        cost = result.functions["move_under_mask"]["self"]
        # It also reads the mask, and its return address.
        assert (cost["Dr"], cost["Dw"]) == (200 * 3 + 2, 200 * 3)


@only_on("amd64", "the stub is in its assembly language")
@each_build
@pytest.mark.parametrize("only_ir", ["no", "yes"])
def test_a_long_block_has_room_for_the_audit(build, tmp_path, only_ir):
    command = [OCAMLS[0].compile("ocaml/long_stub_amd64", tmp_path)]
    result = profile(build, tmp_path, command, [f"--gccost-only-ir={only_ir}"])
    assert result.done.stdout == "37f"
    assert 200 < result.functions["save_often"]["self"]["Ir"] < 220


@only_on("amd64", "elsewhere, no flags are pruned and VEX makes the jumps")
@each_build
def test_flags_and_a_faults_address_outlast_their_blocks(build, cc, tmp_path):
    command = [cc("live_flags_amd64.c")]
    native = execute(command, tmp_path).stdout
    assert profile(build, tmp_path, command).done.stdout == native == "1" * 12 + " 1"


@each_build
def test_a_fault_in_the_heap_has_the_address_that_was_read(build, tmp_path):
    command = [OCAMLS[0].compile("ocaml/guarded_heap", tmp_path)]
    assert profile(build, tmp_path, command, CACHES).done.stdout == "16 1016 2016 "


@each_build
@pytest.mark.parametrize("arguments", [[], ["protect"]], ids=len)
def test_a_program_goes_on_from_the_instruction_that_faulted(build, cc, tmp_path, arguments):
    result = profile(build, tmp_path, [cc("lazy_pages.c", "-O2"), *arguments])
    assert result.done.stdout == "20 20\n"
