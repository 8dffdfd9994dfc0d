# SPDX-License-Identifier: GPL-2.0-or-later
"""Adds up profiles. A sum is unknown wherever one of its terms is."""

from collections import Counter

from ..grouping import grouped
from ..text import count
from .analyses.table import ANALYSES
from .joining import join_dumps
from .model import Cost, Function, Profile, Roles, Runtime, add_costs
from .namesakes import tell_namesakes_apart
from .places import CallId
from .values import all_known


def _agreed(values: list[str | None]) -> str | None:
    return values[0] if len(set(values)) == 1 else None


def _runtime(runtimes: list[Runtime]) -> Runtime | None:
    if not _agreed([runtime.name for runtime in runtimes]):
        return None
    version = _agreed([runtime.version for runtime in runtimes])
    mode = _agreed([runtime.mode for runtime in runtimes])
    return Runtime(runtimes[0].name, runtimes[0].title, version, mode)


def _roles(sides: list[dict[str, Cost]], events: list[str]) -> dict[str, Cost]:
    groups = grouped((role for side in sides for role in side.items()), lambda role: role[0])
    return {name: add_costs([cost for _, cost in groups[name]], events) for name in groups}


def add_functions(group: list[Function], events: list[str]) -> Function:
    callers: Counter[CallId] = Counter()
    for function in group:
        callers.update(function.callers)
    return Function(
        group[0].id,
        sum(function.calls for function in group),
        add_costs([function.self_cost for function in group], events),
        add_costs([function.inclusive_cost for function in group], events),
        callers,
        group[0].line,
    )


def _notes(profiles: list[Profile]) -> list[str]:
    notes = list(dict.fromkeys(note for profile in profiles for note in profile.notes))
    unknown = [profile for profile in profiles if not profile.roles]
    if 0 < len(unknown) < len(profiles):
        notes.append(
            f"The sum leaves the GC's cost unknown, because of {count(len(unknown), 'profile')} "
            f"without a collector, such as that of: {unknown[0].commands[0]}"
        )
    titles = dict.fromkeys(profile.runtime.title for profile in profiles if profile.runtime)
    if len(titles) > 1:
        notes.append(f"This adds up different runtimes: {', '.join(titles)}.")
    if len({profile.has_caches for profile in profiles}) > 1:
        notes.append("Cache events are left out, since only some of the profiles have them.")
    return notes


def _add(profiles: list[Profile]) -> Profile:
    if len(profiles) == 1:
        return profiles[0]
    profiles = tell_namesakes_apart(profiles)
    events = [event for event in profiles[0].events if all(event in p.events for p in profiles)]
    functions = grouped((f for p in profiles for f in p.functions), lambda function: function.id)
    merged = Profile(
        [command for profile in profiles for command in profile.commands],
        events,
        add_costs([profile.total for profile in profiles], events),
        [add_functions(group, events) for group in functions.values()],
        can_measure=frozenset.intersection(*(profile.can_measure for profile in profiles)),
        library={function for profile in profiles for function in profile.library},
        processes=[process for profile in profiles for process in profile.processes],
        unfinished=sum(profile.unfinished for profile in profiles),
        predecessors={path: each for p in profiles for path, each in p.predecessors.items()},
        notes=_notes(profiles),
        written_at=min(profile.written_at for profile in profiles),
    )
    for profile in profiles:
        for file, lines in profile.line_instructions.items():
            merged.line_instructions.setdefault(file, Counter()).update(lines)
    if runtimes := all_known([profile.runtime for profile in profiles]):
        merged.runtime = _runtime(runtimes)
    if not merged.runtime:
        merged.mixed_runtimes = [runtime for profile in profiles for runtime in profile.runtimes]
    if roles := all_known([profile.roles for profile in profiles]):
        merged.roles = Roles(
            _roles([each.phases for each in roles], merged.machine_events),
            _roles([each.parts for each in roles], merged.machine_events),
        )
    for analysis in ANALYSES:
        if terms := all_known([getattr(profile, analysis.name) for profile in profiles]):
            setattr(merged, analysis.name, analysis.add(terms, merged))
    return merged


def merge(profiles: list[Profile]) -> Profile:
    return _add(join_dumps(profiles, _add))
