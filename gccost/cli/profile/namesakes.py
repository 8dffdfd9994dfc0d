# SPDX-License-Identifier: GPL-2.0-or-later
"""Gives each function one name in all the profiles of a sum.

A profile adds "#2" or " (BINARY)" to a name only where a namesake also ran.
"""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import PurePath

from .analyses.table import results_in
from .model import Function, Profile
from .places import CallId, FunctionId, Renaming


def _with_ids(function: Function, new: Renaming) -> Function:
    def moved(calls: Counter[CallId]) -> Counter[CallId]:
        return Counter(
            {c._replace(caller=new.get(c.caller, c.caller)): n for c, n in calls.items()}
        )

    return replace(
        function,
        id=new.get(function.id, function.id),
        callers=moved(function.callers),
    )


def _renamed(profile: Profile, new: Renaming) -> Profile:
    if not new:
        return profile
    return replace(
        profile,
        functions=[_with_ids(function, new) for function in profile.functions],
        library={new.get(function, function) for function in profile.library},
        **{a.name: a.renamed(results, new) for a, results in results_in(profile) if a.renamed},
    )


def _show_ordinals(profiles: list[Profile]) -> list[Profile]:
    def numbered(profile: Profile, function: FunctionId) -> FunctionId:
        ordinal = profile.hidden_ordinals.get(function)
        return function._replace(name=f"{function.name}#{ordinal}") if ordinal else function

    meanings = defaultdict(set)
    for profile in profiles:
        for function in profile.functions:
            plain = function.id._replace(name=re.sub(r"#\d+$", "", function.id.name))
            meanings[plain].add(numbered(profile, function.id))
    return [
        _renamed(p, {f: numbered(p, f) for f in p.hidden_ordinals if len(meanings[f]) > 1})
        for p in profiles
    ]


def _with_binary(function: FunctionId) -> FunctionId:
    return function._replace(name=f"{function.name} ({PurePath(function.binary or '???').name})")


def _show_binaries(profiles: list[Profile]) -> list[Profile]:
    """If one dump has `free` and `free (libc.so.6)`, libc's gets that name in the others too.

    Two dumps of one process may each have a different `free`. As in the tool, the one that began to
    run last keeps the plain name.
    """
    seen = dict.fromkeys(function.id for profile in profiles for function in profile.functions)
    new = {function: _with_binary(function) for function in seen if _with_binary(function) in seen}
    if len({profile.dump and profile.dump.pid for profile in profiles}) == 1 and profiles[0].dump:
        keepers = {function[:2]: function for function in seen if function not in new}
        new |= {f: _with_binary(f) for f in seen if keepers.get(f[:2], f) != f}
    return [_renamed(p, {f.id: new[f.id] for f in p.functions if f.id in new}) for p in profiles]


def tell_namesakes_apart(profiles: list[Profile]) -> list[Profile]:
    return _show_binaries(_show_ordinals(profiles))
