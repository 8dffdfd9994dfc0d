# SPDX-License-Identifier: GPL-2.0-or-later
"""The head of the terminal report: the run, the collector's share, and the split by role."""

from rich.text import Text

from ..findings.verdict import verdict_on
from ..profile.model import L1_MISSES, LL_MISSES, Cost, Profile
from ..profile.ordering import roles_by_cost
from ..text import abbreviated, count, percent
from .layout import COLLECTOR, HEADING, QUIET, SCREEN_COLUMNS, WARNING, Cell, styled, table, wrapped

_MAIN_PHASES = 4
_COMMAND_LINES = 5


def _misses(cost: Cost, events: tuple[str, ...]) -> int:
    return sum(cost[event] for event in events)


def _run(profile: Profile) -> list[Text]:
    facts = [count(profile.total["Ir"], "instruction")]
    if runtime := profile.runtime:
        facts.insert(0, runtime.description)
    if len(profile.commands) > 1:
        facts.insert(0, f"and {count(len(profile.commands) - 1, 'more profile')}")
    command, rest = styled(profile.commands[0], HEADING), styled("    ".join(facts))
    line = styled("    ").join([command, rest])
    if line.cell_len <= SCREEN_COLUMNS:
        return [line]
    lines = wrapped(command)
    if len(lines) > _COMMAND_LINES:
        lines[_COMMAND_LINES - 1 :] = [styled("...", QUIET)]
    return [*lines, rest]


def _share(profile: Profile) -> list[Text]:
    if profile.runtime and not profile.roles:
        unknown = f"The GC's cost is unknown: {profile.why_no_roles}."
        return [styled(unknown, COLLECTOR), *_collections(profile)]
    if not profile.roles:
        return [
            styled("No garbage collector was recognised, so its cost is unknown.", COLLECTOR),
            styled("If the program has one, name its functions with --gc-fn=SYMBOL[:PHASE]."),
        ]
    gc, total = profile.sum_of(profile.roles.phases), profile.total
    line = styled(f"GC {percent(gc['Ir'], total['Ir'])}", f"{HEADING} {COLLECTOR}")
    rest = " of instructions"
    if profile.has_caches:
        for name, events in (("L1", L1_MISSES), ("last-level", LL_MISSES)):
            rest += f", {percent(_misses(gc, events), _misses(total, events))} of {name} misses"
    phases = [
        f"{name} {percent(cost['Ir'], total['Ir'])}"
        for name, cost in list(roles_by_cost(profile.roles.phases).items())[:_MAIN_PHASES]
        if cost["Ir"] > 0
    ]
    return [
        Text.assemble(line, rest),
        *([styled("Main phases: " + ", ".join(phases))] if phases else []),
        *_collections(profile),
        *(_verdict(profile) if profile.is_ocaml else []),
    ]


def _verdict(profile: Profile) -> list[Text]:
    verdict = verdict_on(profile)
    return [styled(verdict.text, WARNING if verdict.kind == "abnormal" else HEADING)]


def _collections(profile: Profile) -> list[Text]:
    counts = [
        count(number, "compaction") if kind == "compactions" else f"{number:,} {kind}"
        for kind, number in (profile.collections or {}).items()
        if number is not None
    ]
    return [styled("Collections: " + ", ".join(counts))] if counts else []


def headline(profile: Profile) -> list[Text]:
    texts = *_run(profile), *_share(profile), *map(styled, profile.notes)
    return [line for text in texts for line in wrapped(text)]


def roles(profile: Profile) -> list[Text]:
    def row(label: Text, cost: Cost) -> list[Cell]:
        misses = [f"{_misses(cost, events):,}" for events in miss_columns.values()]
        return [label, percent(cost["Ir"], profile.total["Ir"]), f"{cost['Ir']:,}", *misses]

    miss_columns = {"L1 misses": L1_MISSES, "LL misses": LL_MISSES} if profile.has_caches else {}
    if not profile.roles:
        rows = [row(styled("Total"), profile.total)]
    else:
        rows = []
        sides = ("GC", profile.roles.phases, COLLECTOR), ("Mutator", profile.roles.parts, "")
        for title, side, style in sides:
            rows.append(row(styled(title, f"{HEADING} {style}"), profile.sum_of(side)))
            for name, cost in roles_by_cost(side).items():
                if cost["Ir"] > 0:
                    rows.append(row(styled(f"  {name}", style), cost))
    return table(["Role", "Share", "Instructions", *miss_columns], rows, left={0})


def generations(profile: Profile) -> list[Text]:
    def row(age: int, collections: int, instructions: int | None) -> list[Cell]:
        if instructions is None:
            return [str(age), f"{collections:,}", "?", "?", "?"]
        share = styled(percent(instructions, profile.total["Ir"]), COLLECTOR)
        mean = abbreviated(instructions // collections) if collections else "-"
        return [str(age), f"{collections:,}", share, mean, f"{instructions:,}"]

    rows = [row(age, *generation) for age, generation in enumerate(profile.generations or [])]
    headings = ["Generation", "Collections", "Share", "Each", "Instructions"]
    return table(headings, rows, left={0}) if rows else []
