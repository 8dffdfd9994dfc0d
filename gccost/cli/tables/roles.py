# SPDX-License-Identifier: GPL-2.0-or-later
"""The run's cost by role and by generation, and the kernel's work for each role."""

from collections import Counter
from typing import NamedTuple

from ..profile.kernel import Kernel
from ..profile.model import L1_MISSES, LL_MISSES, Cost, Profile
from ..profile.ordering import roles_by_cost
from ..text import percent
from .model import Bar, Cell, Column, Count, Medium, Share, Table, Tone, Words, amount


class Role(NamedTuple):
    name: str
    cost: Cost
    tone: Tone = Tone.PLAIN
    is_sum: bool = False


def miss_events(profile: Profile) -> dict[str, tuple[str, ...]]:
    """By heading, the events that each column of cache misses adds up."""
    return {"L1 misses": L1_MISSES, "LL misses": LL_MISSES} if profile.has_caches else {}


def misses(cost: Cost, events: tuple[str, ...]) -> int:
    return sum(cost[event] for event in events)


def gc_shares(profile: Profile) -> tuple[str, str] | None:
    """The report's headline, as in "12.0%" and " of instructions, 30.0% of L1 misses"."""
    if not profile.roles:
        return None
    gc, total = profile.sum_of(profile.roles.phases), profile.total
    rest = " of instructions"
    if profile.has_caches:
        for level, events in ("L1", L1_MISSES), ("last-level", LL_MISSES):
            rest += f", {percent(misses(gc, events), misses(total, events))} of {level} misses"
    return percent(gc["Ir"], total["Ir"]), rest


def gc_time(profile: Profile) -> tuple[str, str] | None:
    """As `gc_shares`, for a native run."""
    if not (timing := profile.timing):
        return None
    error, seconds = max(round(timing.error_permille / 10), 1), timing.cpu_nanoseconds / 1e9
    share = f"{timing.gc_samples / timing.samples:.0%}"
    return share, f" of CPU time, give or take {error}, in a native run of {seconds:.2f} s"


def role_table(profile: Profile) -> Table[Role]:
    def side(title: str, costs: dict[str, Cost], tone: Tone) -> list[Role]:
        ran = [Role(name, cost, tone) for name, cost in roles_by_cost(costs).items() if cost["Ir"]]
        return [Role(title, profile.sum_of(costs), tone, is_sum=True), *ran]

    def bar(role: Role) -> Bar:
        tone = Tone.COLLECTOR if role.tone is Tone.COLLECTOR else Tone.QUIET
        return Bar(role.cost["Ir"] / max(total, 1), tone)

    def miss_column(heading: str, events: tuple[str, ...]) -> Column[Role]:
        return Column(heading, lambda role: Count(misses(role.cost, events)))

    total = profile.total["Ir"]
    columns: list[Column[Role]] = [
        Column("Role", lambda role: Words(role.name, role.tone), is_subject=True),
        Column("", bar, only=Medium.PAGE),
        Column("Of the run", lambda role: Share(role.cost["Ir"], total)),
        Column("Instructions", lambda role: Count(role.cost["Ir"])),
        *(miss_column(*each) for each in miss_events(profile).items()),
    ]
    if not profile.roles:
        return Table(columns, [Role("Total", profile.total)])
    roles = side("GC", profile.roles.phases, Tone.COLLECTOR)
    roles += side("Mutator", profile.roles.parts, Tone.PLAIN)
    return Table(columns, roles, is_head=lambda role: role.is_sum)


def generation_table(profile: Profile) -> Table[int]:
    """Its items are ages."""

    def share(age: int) -> Cell:
        cost = generations[age].instructions
        return Count(None) if cost is None else Share(cost, profile.total["Ir"], Tone.COLLECTOR)

    def mean(age: int) -> Cell:
        collections, cost = generations[age][:2]
        if cost is None:
            return Count(None)
        return amount(cost // collections) if collections else Words("-")

    generations = [each.as_reported() for each in profile.generations or []]
    columns: list[Column[int]] = [
        Column("Generation", lambda age: Words(str(age)), is_subject=True),
        Column("Collections", lambda age: Count(generations[age].collections)),
        Column("Of the run", share),
        Column("Each", mean, only=Medium.TERMINAL),
        Column("Instructions", lambda age: Count(generations[age].instructions)),
    ]
    if any(each.freed is not None for each in generations):
        columns += [
            Column("Objects examined", lambda age: Count(generations[age].examined)),
            Column("Freed", lambda age: Count(generations[age].freed)),
        ]
    return Table(columns, range(len(generations)))


def kernel_table(profile: Profile, kernel: Kernel) -> Table[str]:
    """Its items are the names of roles."""

    def name(role: str) -> Words:
        if not profile.roles:
            return Words("all")
        return Words(f"GC {role}", Tone.COLLECTOR) if role in profile.roles.phases else Words(role)

    def milliseconds(nanoseconds: int) -> Words:
        return Words(f"{nanoseconds / 1e6:,.2f}")

    calls: Counter[str] = Counter()
    times: Counter[str] = Counter()
    for role, kind in kernel.calls:
        calls[role] += kernel.calls[role, kind]
        times[role] += kernel.nanoseconds[role, kind]
    columns: list[Column[str]] = [
        Column("Kernel work for", name, is_subject=True),
        Column("System calls", lambda role: Count(calls[role])),
        Column("CPU ms", lambda role: milliseconds(times[role])),
        Column("For memory", lambda role: Count(kernel.calls[role, "memory"])),
        Column("CPU ms", lambda role: milliseconds(kernel.nanoseconds[role, "memory"])),
    ]
    return Table(columns, [role for role, _ in times.most_common()])
