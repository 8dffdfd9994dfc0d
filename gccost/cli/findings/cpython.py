# SPDX-License-Identifier: GPL-2.0-or-later
"""The advice for CPython's cycle collector. docs/findings.md has the rules."""

from collections.abc import Iterator
from typing import NamedTuple

from ..grouping import grouped
from ..profile.heap import WORD_BYTES, Site
from ..profile.holders import Container, by_size
from ..profile.ids import Cause, RootKind
from ..profile.library import users_line
from ..profile.model import Profile
from ..text import abbreviated, count, percent, size
from .costs import LEAST_BLAMELESS_INSTRUCTIONS, caused_by, is_a_fifth, worst_site
from .explicit import explicit_collection
from .finding import Diagnosis, Rule

_FEW_FREED = 0.02  # of the objects examined
_MANY_FREED = 0.2
_OBJECT_BYTES = 200  # a generous guess, with the strings that go with a container
_HARMLESS_GARBAGE = 0.1  # of the live data
_THRESHOLD = 100_000
_LARGEST_YOUNG = 20_000  # objects in each collection; beyond, the threshold has been raised
_FEWEST_COLLECTIONS = 20
_LATE = 700  # thousandths of the work; freeing the data takes some of the rest


def _is_lost_in_c(container: Container) -> bool:
    """C also holds what it is still building, as json.load does, but that is gone by the end."""
    is_local = container.growth and container.growth.is_local
    return container.root.kind == RootKind.OUTSIDE and not is_local


def _growth_advice(container: Container) -> str:
    if _is_lost_in_c(container):
        return (
            "No Python variable or container refers to them. Find the C extension that they "
            "pass through: it keeps them, or lacks a Py_DECREF."
        )
    if container.growth and container.growth.is_local:
        return "None, if this is the function's result. Otherwise remove or bound the entries."
    return "Remove or bound the entries."


def _growth(profile: Profile) -> Iterator[Diagnosis]:
    growing = by_size(profile.holders.growing) if profile.holders else []
    for site, fed in grouped(growing, lambda c: (c.growth or c).entries.site).items():
        container = fed[0]
        blocks = (container.growth or container).entries.blocks
        adder = users_line(profile, site)
        is_local = container.growth and container.growth.is_local
        contents = f"It has {count(blocks, 'container')} made by {adder.located}."
        if blocks == 1:
            contents = "This is its own table of items."
        yield Diagnosis(
            adder,
            blocks,
            None,
            f"{contents} Strings, numbers and whatever "
            "else the collector does not track come on top of this size.",
            _growth_advice(container),
            holder=container,
            weight=f"{size(container.bytes)}, and still growing "
            + ("when last seen" if is_local else "at the end"),
            bytes=container.bytes,
            title="C code keeps it" if _is_lost_in_c(container) else None,
        )


class _Work(NamedTuple):
    """Of the collections that the program did not ask for."""

    cost: int
    sites: list[Site]
    examined: int
    freed: int

    @property
    def message(self) -> str:
        examined, freed = abbreviated(self.examined), abbreviated(self.freed)
        return f"Collections examine {examined} containers in all, and free {freed}."


def _costly_work(profile: Profile) -> _Work | None:
    generations = profile.generations or []
    sites = profile.owned_sites
    cost = caused_by(sites, Cause.PROMOTION)
    if cost < LEAST_BLAMELESS_INSTRUCTIONS or not is_a_fifth(cost, profile):
        return None
    examined = sum(each.examined or 0 for each in generations)
    freed = sum(each.freed or 0 for each in generations)
    return _Work(cost, sites, examined, freed) if examined else None


def _is_kept_to_the_end(site: Site) -> bool:
    return 2 * (site.words["live_at_exit"] or 0) >= (site.words["peak_live"] or 0)


def _live_data(profile: Profile) -> Iterator[Diagnosis]:
    """Either cure would take the one symptom from a leak, so neither is given beside one."""
    work = _costly_work(profile)
    is_growing = profile.holders and profile.holders.growing
    if not work or is_growing or work.freed > _FEW_FREED * work.examined:
        return
    generations = profile.generations or []
    collections = sum(each.collections for each in generations)
    if collections < _FEWEST_COLLECTIONS:
        return
    youngest = next(each for each in generations if each.collections)
    if (youngest.examined or 0) > _LARGEST_YOUNG * youngest.collections:
        return
    live = profile.peak_live_bytes or 0
    site = worst_site(work.sites, Cause.PROMOTION)
    stays = 2 * site.died_before_end("died_promoted") <= (site.words["promoted"] or 0)
    lead = "Call"
    if stays and site.last_allocated >= _LATE and not _is_kept_to_the_end(site):
        lead = "This data grew until its function ended, so bound it if you can. If not, call"
    elif stays and work.freed * _OBJECT_BYTES <= _HARMLESS_GARBAGE * live:
        lead += " gc.disable() before this data is built, and gc.freeze() and gc.enable() after."
        lead += " Or call"
    advice = f"{lead} gc.set_threshold({_THRESHOLD:_}) at the start, for fewer collections."
    share = percent(caused_by([site], Cause.PROMOTION), work.cost)
    message = f"{work.message} This line's containers cause {share} of that cost."
    yield Diagnosis(site.id, work.examined, work.cost, message, advice)


def _cycles(profile: Profile) -> Iterator[Diagnosis]:
    work = _costly_work(profile)
    if not work or work.freed < _MANY_FREED * work.examined:
        return
    site = max(work.sites, key=lambda site: site.died_before_end("died_promoted"))
    died = size(site.died_before_end("died_promoted") * WORD_BYTES)
    yield Diagnosis(
        site.id,
        work.freed,
        work.cost,
        f"{work.message} This line made most of what died after a collection saw it, {died}.",
        "Break the cycle, with a weakref for the link back or by clearing it when done. "
        "Reference counts then free the objects at once.",
        saving=work.cost // 4,  # the freeing itself remains
    )


RULES = (
    Rule("growth", "one holder keeps it", _growth, severity="memory", is_leak=True),
    explicit_collection("gc.collect"),
    Rule("live-data", "collections examine data that stays", _live_data),
    Rule("costly-line", "objects die in cycles", _cycles),
)
