# SPDX-License-Identifier: GPL-2.0-or-later
"""What a report must say before its findings: the run went wrong, or a check was not made."""

from collections import Counter

from ..grouping import grouped
from ..text import count
from .ids import Check
from .model import Profile
from .process import Process

_TITLES: dict[str, str] = {
    Check.SITES: "allocation sites",
    Check.LEAKS: "leaks",
    Check.RULES: "FFI rules",
}


def extent(profile: Profile) -> str | None:
    """What a sum adds up, for after its first command."""
    terms = len(profile.commands)
    if terms == 1:
        return None
    if len(profile.processes) == terms and len({each.run for each in profile.processes}) == 1:
        return f"{terms:,} processes"
    return f"and {count(terms - 1, 'more profile')}"


def _mishaps(processes: list[Process]) -> list[str]:
    tally = Counter((each.is_first, each.mishap) for each in processes if each.mishap)
    lines = []
    for (is_first, mishap), times in tally.items():
        subject = "The program" if is_first else "A forked process"
        lines.append(f"{subject} {mishap}{f' ({times:,} times)' if times > 1 else ''}.")
    if any(each.lacks_stack and each.mishap for each in processes):
        lines.append(
            "Its stack reached Valgrind's limit. To raise that, add --main-stacksize=BYTES."
        )
    return lines


def cut_short(profile: Profile) -> list[str]:
    """The sentences of `mishaps` that make the figures unfit to judge."""
    return _mishaps([each for each in profile.processes if each.is_cut_short])


def mishaps(profile: Profile) -> list[str]:
    """A sentence for each way in which a process failed to end well."""
    lines = _mishaps(profile.processes)
    if profile.unfinished:
        lines.append(
            f"No last profile of {profile.unfinished:,} of the run's processes: "
            "killed by SIGKILL, or still running."
        )
    for path, earlier in profile.predecessors.items():
        if earlier.errors:
            lines.append(f"Before an exec, the audit found faults: see {path}.")
        lines += (f"Before an exec, in {path}: {line}" for line in not_checked(earlier))
    return lines


def lacks_last_walk(profile: Profile) -> bool:
    """Whether the heap was followed, but its live data is unknown at the dump or at exit."""
    end = profile.memory.end if profile.memory else None
    return bool(profile.heap and end and end.live_words is None)


def _no_last_walk(profile: Profile) -> list[str]:
    if not lacks_last_walk(profile):
        return []
    sentence = "Not checked: live data and its growth, as the heap could not be walked"
    if profile.heap and any(site.words["copied"] is not None for site in profile.heap.sites[:1]):
        return [f"{sentence} at this point. It is known only at collections of the whole heap."]
    if profile.dump and not profile.dump.is_last:
        return [f"{sentence} at this dump. That is so during a collection: take another."]
    return [f"{sentence} at the end. That is so if the program ends during a collection."]


def not_checked(profile: Profile) -> list[str]:
    """A sentence for each reason."""
    return _no_last_walk(profile) + [
        f"Not checked: {', '.join(_TITLES.get(e.check, e.check) for e in group)}, as {why}."
        for why, group in grouped(profile.unchecked, lambda each: each.why).items()
    ]


def _untried_finalisers(profile: Profile) -> list[str]:
    """One that frees nothing shows only by running. The runtime's own are taken to be right."""
    untried = {
        stub.function.name: awaiting
        for stub in profile.stubs or []
        if (awaiting := stub.counts["awaiting_gc"])
        and (stub.counts["finaliser_Ir"], stub.counts["freed"]) == (0, 0)
        and not stub.function.name.startswith(("caml_ba_", "caml_ml_", "caml_thread_"))
    }
    if not untried:
        return []
    others = f" and {count(len(untried) - 1, 'other stub')}" if len(untried) > 1 else ""
    return [
        f"No finaliser has run for the {count(sum(untried.values()), 'dead object')} of "
        f"{max(untried, key=untried.__getitem__)}{others}, so what it frees is not known. To "
        "check that, end the program with a full collection."
    ]


def other_notes(profile: Profile) -> list[str]:
    """The notes that `not_checked` does not repeat."""
    whys = tuple(f": {each.why}." for each in profile.unchecked)
    notes = [note for note in profile.notes if not note.endswith(whys)]
    return notes + _untried_finalisers(profile)


def has_gaps(profile: Profile) -> bool:
    return bool(not_checked(profile) or mishaps(profile))
