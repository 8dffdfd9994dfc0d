# SPDX-License-Identifier: GPL-2.0-or-later
"""Random programs in assembly, whose costs are known by construction.

What the tool writes and the reader reads must be what stepping through the program gives.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import count, pairwise

from cli.profile import reader
from effort import examples
from harness import each_build, valgrind
from hypothesis import given, note
from hypothesis import strategies as st
from toolchains import ARCH, output_of


@dataclass
class Instructions:
    """Each is a template, with semicolons between its instructions."""

    call: str
    exit: str
    loop: str  # takes the number of rounds, and the body
    accesses: dict  # to `data`, by event and size. Valgrind drops a load whose value is not used.


AMD64 = Instructions(
    call="call {}",
    exit="mov $60, %eax; xor %edi, %edi; syscall",
    loop="mov ${}, %ecx; 1: {}; dec %ecx; jnz 1b",
    accesses={
        ("r", 1): "add data+{}, %al",
        ("r", 4): "add data+{}, %eax",
        ("r", 8): "add data+{}, %rax",
        ("w", 2): "mov %ax, data+{}",
        ("w", 8): "mov %rax, data+{}",
        ("w", 16): "movups %xmm0, data+{}",
    },
)
ARM64 = Instructions(
    call="str x30, [sp, -16]!; bl {}; ldr x30, [sp], 16",
    exit="mov x8, 93; mov x0, 0; svc 0",
    loop="adrp x2, data; mov x4, {}; 1: {}; subs x4, x4, 1; b.ne 1b",
    accesses={
        ("r", 1): "add x3, x2, {}; ldrb w1, [x3]; add x5, x5, x1",
        ("r", 4): "add x3, x2, {}; ldr w1, [x3]; add x5, x5, x1",
        ("r", 8): "add x3, x2, {}; ldr x1, [x3]; add x5, x5, x1",
        ("w", 2): "add x3, x2, {}; strh w5, [x3]",
        ("w", 8): "add x3, x2, {}; str x5, [x3]",
        ("w", 16): "add x3, x2, {}; str q0, [x3]",
    },
)
CODE = {"amd64": AMD64, "arm64": ARM64}[ARCH]

# Texts that look like the format's own syntax.
odd_texts = st.lists(
    st.sampled_from(["a", " b", "(1)", " (2) c", "=", "fn=", "# gccost {", ":d", "'2", "%s", "é"]),
    max_size=3,
).map("".join)

switches = st.sets(
    st.sampled_from(
        ["--cache-sim=no", "--compress-pos=yes", "--compress-strings=no", "--dump-instr=yes"]
    )
).map(sorted)


@dataclass
class Step:
    file: str
    line: int
    callee: int | None  # without one, a nop

    @property
    def code(self):
        return "nop" if self.callee is None else CODE.call.format(f".L{self.callee}")


@st.composite
def call_graphs(draw):
    """Steps by function. The first function is the entry, and each calls only later ones."""
    texts = draw(st.lists(odd_texts, min_size=1, max_size=3))
    # No two files share a line number: Valgrind 3.27 takes neighbours that do for one line.
    places = st.builds(
        lambda file, n: (f"/src/{texts[file]}.c", 1 + file + n * len(texts)),
        st.integers(0, len(texts) - 1),
        st.integers(0, 2) | st.integers(0, 10**5),
    )
    n_functions = draw(st.integers(2, 6))
    functions = {}
    for index in range(n_functions):
        callees = st.sampled_from([*range(index + 1, n_functions), None])
        steps = st.builds(lambda place, callee: Step(*place, callee), places, callees)
        functions[f"f{index}{draw(odd_texts)}"] = draw(st.lists(steps, min_size=1, max_size=5))
    return functions


def assemble_calls(functions):
    names = list(functions)
    files = sorted({step.file for steps in functions.values() for step in steps})
    lines = [f'.file {number} "{file}"' for number, file in enumerate(files, 1)]
    for index, (name, steps) in enumerate(functions.items()):
        lines += [f'.type "{name}", @function', f'"{name}":', f".L{index}:"]
        for step in steps:
            lines += [f".loc {files.index(step.file) + 1} {step.line}", step.code]
        lines += [CODE.exit if name == names[0] else "ret", f'.size "{name}", . - .L{index}']
    return lines


class Reference:
    """Counts instructions one at a time. The last function is the collector."""

    def __init__(self, functions):
        self.functions, self.names = functions, list(functions)
        self.calls, self.own, self.inclusive, self.gc, self.edges = (Counter() for _ in range(5))
        self.lines = defaultdict(Counter)
        self._call(self.names[:1])

    def _call(self, stack):
        self.calls[stack[-1]] += 1
        for step in self.functions[stack[-1]]:
            for _ in step.code.split(";"):
                self._count(stack, step)
            if step.callee is not None:
                self._call([*stack, self.names[step.callee]])
        for _ in CODE.exit.split(";") if len(stack) == 1 else ["ret"]:
            self._count(stack, step)

    def _count(self, stack, step):
        self.own[stack[-1]] += 1
        self.lines[step.file][step.line] += 1
        self.inclusive.update(stack)
        self.edges.update(pairwise(stack))
        if stack[-1] == self.names[-1]:
            self.gc.update(stack)


def profile_of(build, folder, code, options, arguments=()):
    # Valgrind reads symbols only from a file that has data too. Without an entry point, the
    # program starts at its first instruction.
    source = [".data", ".quad 0", ".bss", ".balign 4096", "data: .zero 8192", ".text", *code, ""]
    note("\n".join(source))
    command = ["gcc", "-nostdlib", "-static", "-x", "assembler", "-", "-o", folder / "prog"]
    output_of(command, input="\n".join(source), encoding="utf-8")
    done = valgrind(build, folder, ["--gccost-out-file=profile", *options, "./prog", *arguments])
    assert done.returncode == 0, done.stderr
    return reader.read(folder / "profile")


@each_build
@examples(20)
@given(functions=call_graphs(), switches=switches, argument=odd_texts)
def test_the_profile_reads_back_as_the_program_ran(build, tmp_path, functions, switches, argument):
    expected = Reference(functions)
    options = [*switches, f"--gc-fn={expected.names[-1]}:mark"]
    profile = profile_of(build, tmp_path, assemble_calls(functions), options, [argument])

    def by_name(value):
        return Counter({function.id.name: value(function) for function in profile.functions})

    assert profile.commands == [f"./prog {argument}".strip()]
    assert by_name(lambda function: function.calls) == expected.calls
    assert by_name(lambda function: function.self_cost["Ir"]) == expected.own
    assert by_name(lambda function: function.inclusive_cost["Ir"]) == expected.inclusive
    assert by_name(lambda function: function.inclusive_cost["GcMarkIr"]) == expected.gc
    assert {file: n for file, n in profile.line_instructions.items() if n} == expected.lines
    edges = Counter()
    for function in profile.functions:
        assert function.id.file == functions[function.id.name][0].file
        for (caller, *_), instructions in function.callers.items():
            if caller.name in functions:
                edges[caller.name, function.id.name] += instructions
    assert edges == expected.edges


offsets = st.builds(lambda line, byte: 32 * line + byte, st.integers(0, 15), st.integers(0, 31))


def reference_misses(accesses, n_sets, ways, line_size):
    """Each line remembers when it was last used."""
    sets, misses, clock = defaultdict(dict), Counter(), count()
    for (kind, size), offset in accesses:
        has_missed = False
        for line in range(offset // line_size, (offset + size - 1) // line_size + 1):
            held = sets[line % n_sets]
            has_missed |= line not in held
            held[line] = next(clock)
            if len(held) > ways:
                del held[min(held, key=held.get)]
        misses[kind] += has_missed
    return misses


@each_build
@examples(20)
@given(
    accesses=st.lists(
        st.tuples(st.sampled_from(list(CODE.accesses)), offsets), min_size=20, max_size=60
    ),
    rounds=st.integers(1, 50),
    n_sets=st.sampled_from([2, 4]),
    ways=st.integers(1, 3),
    line_size=st.sampled_from([32, 64]),
)
def test_generated_code_misses_as_a_plain_cache_does(
    build, tmp_path, accesses, rounds, n_sets, ways, line_size
):
    body = "; ".join(CODE.accesses[access].format(offset) for access, offset in accesses)
    code = [CODE.loop.format(rounds, body), CODE.exit]
    cache = f"--D1={n_sets * ways * line_size},{ways},{line_size}"
    total = profile_of(build, tmp_path, code, [cache]).total
    counts = Counter(kind for (kind, _), _ in accesses * rounds)
    misses = reference_misses(accesses * rounds, n_sets, ways, line_size)
    assert (total["Dr"], total["Dw"]) == (counts["r"], counts["w"])
    assert (total["D1mr"], total["D1mw"]) == (misses["r"], misses["w"])
