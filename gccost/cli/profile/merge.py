# SPDX-License-Identifier: GPL-2.0-or-later
"""Adds up profiles. A sum is unknown wherever one of its terms is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from ..text import count
from .generations import add_generations
from .heap import add_heaps
from .joining import join_dumps
from .kernel import add_kernels
from .model import COLLECTION_KINDS, Cost, Function, Profile, Roles, Runtime, add_costs
from .namesakes import tell_namesakes_apart
from .places import CallId
from .stubs import add_stubs
from .timeline import add_timelines
from .values import sum_if_known

_Item = TypeVar("_Item")


def _grouped(items: Iterable[_Item], key: Callable[[_Item], Hashable]) -> Iterable[list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups.values()


def _all_known(values: list[_Item | None]) -> list[_Item] | None:
    known = [value for value in values if value is not None]
    return known if len(known) == len(values) else None


def _agreed(values: list[str | None]) -> str | None:
    return values[0] if len(set(values)) == 1 else None


def _runtime(runtimes: list[Runtime]) -> Runtime | None:
    if not _agreed([runtime.name for runtime in runtimes]):
        return None
    version = _agreed([runtime.version for runtime in runtimes])
    mode = _agreed([runtime.mode for runtime in runtimes])
    return Runtime(runtimes[0].name, runtimes[0].title, version, mode)


def _roles(sides: list[dict[str, Cost]], events: list[str]) -> dict[str, Cost]:
    groups = _grouped((role for side in sides for role in side.items()), lambda role: role[0])
    return {group[0][0]: add_costs([cost for _, cost in group], events) for group in groups}


def _function(group: list[Function], events: list[str]) -> Function:
    callers: Counter[CallId] = Counter()
    for function in group:
        callers.update(function.callers)
    return Function(
        group[0].id,
        sum(function.calls for function in group),
        add_costs([function.self_cost for function in group], events),
        add_costs([function.inclusive_cost for function in group], events),
        callers,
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
    functions = _grouped((f for p in profiles for f in p.functions), lambda function: function.id)
    merged = Profile(
        [command for profile in profiles for command in profile.commands],
        events,
        add_costs([profile.total for profile in profiles], events),
        [_function(group, events) for group in functions],
        errors=[error for profile in profiles for error in profile.errors],
        library={function for profile in profiles for function in profile.library},
        notes=_notes(profiles),
        written_at=min(profile.written_at for profile in profiles),
    )
    for profile in profiles:
        for file, lines in profile.line_instructions.items():
            merged.line_instructions.setdefault(file, Counter()).update(lines)
    if heaps := _all_known([profile.heap for profile in profiles]):
        merged.heap = add_heaps(heaps)
    if timelines := _all_known([profile.timeline for profile in profiles]):
        merged.timeline = add_timelines(timelines)
    if kernels := _all_known([profile.kernel for profile in profiles]):
        merged.kernel = add_kernels(kernels)
    if runtimes := _all_known([profile.runtime for profile in profiles]):
        merged.runtime = _runtime(runtimes)
    if roles := _all_known([profile.roles for profile in profiles]):
        merged.roles = Roles(
            _roles([each.phases for each in roles], merged.machine_events),
            _roles([each.parts for each in roles], merged.machine_events),
        )
    if counts := _all_known([profile.collections for profile in profiles]):
        merged.collections = {
            kind: sum_if_known([each[kind] for each in counts]) for kind in COLLECTION_KINDS
        }
    if merged.runtime and (generations := _all_known([p.generations for p in profiles])):
        merged.generations = add_generations(generations)
    if stubs := _all_known([profile.stubs for profile in profiles]):
        groups = _grouped((stub for each in stubs for stub in each), lambda stub: stub.function)
        merged.stubs = [add_stubs(group) for group in groups]
    return merged


def merge(profiles: list[Profile]) -> Profile:
    return _add(join_dumps(profiles, _add))
