# SPDX-License-Identifier: GPL-2.0-or-later
"""The head of the terminal report: the run, the collector's share, and the verdict."""

from ..findings.verdict import has_reference, verdict_on
from ..profile import gaps
from ..profile.model import Profile
from ..profile.ordering import roles_by_cost
from ..tables.overview import collection_counts, run_facts
from ..tables.roles import gc_shares, gc_time
from ..text import percent
from .layout import COLLECTOR, HEADING, QUIET, SCREEN_COLUMNS, WARNING, styled, wrapped
from .line import Text
from .memory import memory_lines

_MAIN_PHASES = 4
_COMMAND_LINES = 5


def _run(profile: Profile) -> list[Text]:
    command, rest = styled(profile.commands[0], HEADING), styled("    ".join(run_facts(profile)))
    line = styled("    ").join([command, rest])
    if line.width <= SCREEN_COLUMNS:
        return [line]
    lines = wrapped(command)
    if len(lines) > _COMMAND_LINES:
        lines[_COMMAND_LINES - 1 :] = [styled("...", QUIET)]
    return [*lines, rest]


def _share(profile: Profile) -> list[Text]:
    if profile.runtime and not profile.roles:
        unknown = f"The GC's cost is unknown: {profile.why_no_roles}."
        return [styled(unknown, COLLECTOR), *_collections(profile)]
    shares = gc_shares(profile)
    if not (profile.roles and shares):
        return [
            styled("No garbage collector was recognised, so its cost is unknown.", COLLECTOR),
            styled("If the program has one, name its functions with --gc-fn=SYMBOL[:PHASE]."),
        ]
    line = styled(f"GC {shares[0]}", f"{HEADING} {COLLECTOR}")
    phases = [
        f"{name} {percent(cost['Ir'], profile.total['Ir'])}"
        for name, cost in list(roles_by_cost(profile.roles.phases).items())[:_MAIN_PHASES]
        if cost["Ir"] > 0
    ]
    return [
        line + shares[1],
        *_time(profile),
        *([styled("Main phases: " + ", ".join(phases))] if phases else []),
        *_collections(profile),
        *(_verdict(profile) if has_reference(profile) else []),
    ]


def _time(profile: Profile) -> list[Text]:
    if not (share := gc_time(profile)):
        return []
    return [styled(f"GC {share[0]}", f"{HEADING} {COLLECTOR}") + share[1]]


def _verdict(profile: Profile) -> list[Text]:
    verdict = verdict_on(profile)
    return [styled(verdict.text, WARNING if verdict.kind == "abnormal" else HEADING)]


def _collections(profile: Profile) -> list[Text]:
    counts = collection_counts(profile, is_brief=True)
    return [styled("Collections: " + ", ".join(counts))] if counts else []


def headline(profile: Profile) -> list[Text]:
    texts = (
        *_run(profile),
        *(styled(sentence, WARNING) for sentence in gaps.mishaps(profile)),
        *_share(profile),
        *memory_lines(profile),
        *(styled(sentence, WARNING) for sentence in gaps.not_checked(profile)),
        *map(styled, gaps.other_notes(profile)),
    )
    return [line for text in texts for line in wrapped(text)]
