# SPDX-License-Identifier: GPL-2.0-or-later
"""The containers of live data, at its peak and at the end, and which of them were growing."""

from dataclasses import replace
from functools import cache

from ..heap import NO_OWNER, Heap
from ..holders import PERIODS, Container, Content, Growth, Holders, Root, Snapshot
from ..model import Profile
from ..places import Place, Renaming, place_renamer
from ..trends import Ages, Past, SiteLife, growing_entries, period_of
from ..values import Json, Record, number, numbers, text_or_none
from .analysis import Analysis, Reading
from .site_places import places_by_id

_LIFE_KEYS = "last_allocated", "died_promoted", "died_major", "died_at_end"
# The tool stays far within these. Beyond them, judging and drawing the tree would not end in time.
_DEEPEST, _MOST_CONTAINERS = 100, 1000


def _read_container(entry: Record, places: dict[int, Place], reading: Reading) -> Container:
    root = entry["root"]
    place = None if root["site"] is None else places[root["site"]]
    contents = [
        Content(places[site], number(blocks), number(words), number(c_bytes or 0))
        for site, blocks, words, c_bytes in entry["contents"]
    ]
    adder = places[entry["adder"]]
    c_bytes = sum(content.c_bytes for content in contents if content.site == adder)
    return Container(
        places[entry["site"]],
        bool(entry["is_group"]),
        number(entry["blocks"]),
        number(entry["retained_words"]),
        number(entry["retained_c_bytes"] or 0),
        Root(
            reading.id("root", root["kind"]),
            None if place is None or place.function == NO_OWNER else place,
            text_or_none(root["unit"]),
        ),
        [places[site] for site in entry["path"]],
        contents,
        Content(adder, number(entry["adder_blocks"]), number(entry["adder_words"]), c_bytes),
        number(entry["entries"]),
        knows_c=entry["retained_c_bytes"] is not None,
    )


def _read_snapshot(record: Record, places: dict[int, Place], reading: Reading) -> Snapshot:
    if len(record["containers"]) > _MOST_CONTAINERS:
        raise ValueError("too many")
    containers: list[Container] = []
    for entry in record["containers"]:
        container = _read_container(entry, places, reading)
        if entry["parent"] is not None:
            parent = containers[number(entry["parent"])]
            parent.children.append(container)
            container.path = [*parent.path, parent.site]
            if len(container.path) > _DEEPEST:
                raise ValueError("too deep")
        containers.append(container)
    return Snapshot(number(record["live_words"]), number(record["live_c_bytes"] or 0), containers)


def _read_ages(entry: Record, record: Record) -> Ages:
    born, kept = numbers(entry["born"]), numbers(entry["kept"], may_lack=True)
    if not len(born) == len(kept) == PERIODS:
        raise ValueError("not a figure for each period")
    made, seen = period_of(number(entry["made"])), period_of(number(record["time"]))
    written_after = number(entry.get("written_after", 0))
    return Ages(born, kept, number(entry["own_words"]), made, seen, written_after)


def _read_past(places: dict[int, Place], peak_bytes: int, reading: Reading) -> Past:
    profile = reading.profile
    lives: dict[Place, SiteLife] = {}
    for record in reading.contents.records:
        if record["record"] == "site" and record.get("peak_live") != 0:
            last, promoted, major, at_end = numbers([record.get(key) or 0 for key in _LIFE_KEYS])
            other = lives.get(place := places[record["id"]], SiteLife(0, 0))
            died = other.died + promoted + major - at_end
            lives[place] = SiteLife(max(last, other.last_allocated), died)
    history = profile.heap.history if profile.heap else []
    work = profile.total.get("MutIr", 0), profile.heap.all_words if profile.heap else 0
    return Past(lives, history, profile.total["Ir"], peak_bytes, *work)


def _mark_growth(
    holders: Holders, moments: dict[str, tuple[Record, Snapshot]], past: Past, at_exit: bool
) -> None:
    """What only a variable holds is gone at exit, so earlier containers are judged too."""

    def adders() -> set[Place]:
        return {container.entries.site for container in holders.growing}

    at_end = holders.end.containers if holders.end else []
    for moment in "end", "rise", "peak":
        is_local = moment != "end"
        if moment not in moments or (is_local and moments[moment][1] is holders.end):
            continue
        record, snapshot = moments[moment]
        for container, entry in zip(snapshot.containers, record["containers"], strict=True):
            later = (c for c in at_end if c.is_like(container) and 2 * c.bytes >= container.bytes)
            if is_local and (same := next(later, None)):
                container.growth = same.growth
            elif entry.get("is_result") or (
                is_local and (not at_exit or container.entries.site in adders())
            ):
                continue
            elif entries := growing_entries(container, _read_ages(entry, record), past, is_local):
                container.growth = Growth(entries, is_local, at_exit)
                holders.growing.append(container)


def _share_marking(holders: Holders, heap: Heap | None) -> None:
    """A container gets of each site's marked words the share that it has of its live ones."""
    if not heap or any(site.words["marked"] is None for site in heap.sites):
        return

    sites = heap.by_place

    def marked(content: Content) -> int:
        words = sites[content.site].words if content.site in sites else {}
        live = max(words.get("peak_live") or 0, content.words, 1)
        return (words.get("marked") or 0) * content.words // live

    for snapshot in filter(None, (holders.peak, holders.end)):
        for container in reversed(snapshot.containers):
            inner = sum(child.marked_words or 0 for child in container.children)
            container.marked_words = inner + sum(map(marked, container.contents))


def _read(_: Record, reading: Reading) -> Holders | None:
    """Reads both moments at the first record. One record may stand for both."""
    profile = reading.profile
    if profile.holders:
        return profile.holders
    places = places_by_id(reading)
    moments: dict[str, tuple[Record, Snapshot]] = {}
    for record in reading.contents.records:
        if record["record"] == "holders":
            snapshot = _read_snapshot(record, places, reading)
            moments.update(dict.fromkeys(record["at"], (record, snapshot)))
    snapshots = {moment: snapshot for moment, (_, snapshot) in moments.items()}
    past = _read_past(places, max(each.bytes for each in snapshots.values()), reading)
    holders = Holders(snapshots.get("peak"), snapshots.get("end"))
    _mark_growth(holders, moments, past, at_exit=not profile.dump or profile.dump.is_last)
    _share_marking(holders, profile.heap)
    return holders


def _add(terms: list[Holders], _: Profile) -> Holders:
    peaks = [term.peak for term in terms if term.peak]
    ends = [term.end for term in terms if term.end]
    return Holders(
        max(reversed(peaks), key=lambda snapshot: snapshot.bytes) if peaks else None,
        ends[-1] if ends else None,
        [container for term in terms for container in term.growing],
    )


def _after_joining(whole: Profile, dumps: list[Profile]) -> None:
    """A dump in the middle of a collection has no holders, which takes nothing from the others."""
    if not whole.holders and (known := [dump.holders for dump in dumps if dump.holders]):
        whole.holders = _add(known, whole)
    if whole.holders:
        _share_marking(whole.holders, whole.heap)


def _copied(holders: Holders, new: Renaming, *, with_growth: bool = True) -> Holders:
    def content(each: Content) -> Content:
        return each._replace(site=moved(each.site))

    @cache
    def container(each: Container) -> Container:
        growth = each.growth if with_growth else None
        return replace(
            each,
            site=moved(each.site),
            root=each.root._replace(place=each.root.place and moved(each.root.place)),
            path=list(map(moved, each.path)),
            contents=list(map(content, each.contents)),
            entries=content(each.entries),
            children=list(map(container, each.children)),
            growth=growth and growth._replace(entries=content(growth.entries)),
        )

    def snapshot(each: Snapshot | None) -> Snapshot | None:
        return each and replace(each, containers=list(map(container, each.containers)))

    moved = place_renamer(new)
    growing = list(map(container, holders.growing)) if with_growth else []
    return Holders(snapshot(holders.peak), snapshot(holders.end), growing)


def holder_as_json(container: Container) -> Json:
    def if_known(c_bytes: int) -> int | None:
        return c_bytes if container.knows_c else None

    root, entries = container.root, (container.growth or container).entries
    where = root.place._asdict() if root.place else dict.fromkeys(Place._fields)
    return {
        **container.place._asdict(),
        "root": {**where, "kind": root.kind, "module": root.unit},
        "path": [place._asdict() for place in container.path],
        "retained_words": container.retained_words,
        "retained_c_bytes": if_known(container.retained_c_bytes),
        "marked_words": container.marked_words,
        "growing": container.growth is not None,
        "blocks": container.blocks,
        "shared": container.is_shared,
        "adder": {**entries.site._asdict(), "blocks": entries.blocks},
        "contents": [
            {**site._asdict(), "blocks": blocks, "words": words, "c_bytes": if_known(c_bytes)}
            for site, blocks, words, c_bytes in container.contents
        ],
    }


def _as_json(profile: Profile) -> Json:
    def listed(snapshot: Snapshot | None) -> list[Json] | None:
        return None if snapshot is None else list(map(holder_as_json, snapshot.holders))

    holders = profile.holders or Holders()
    knows_c = profile.memory and profile.memory.peak_c_bytes is not None
    at_end = holders.end if len(profile.commands) == 1 else None
    return {
        "holders": listed(holders.peak),
        "holders_live_bytes": holders.peak.bytes if holders.peak and knows_c else None,
        "holders_at_end": listed(at_end),
    }


HOLDERS: Analysis[Holders] = Analysis(
    name="holders",
    record="holders",
    read=_read,
    add=_add,
    nothing=Holders,
    as_json=_as_json,
    renamed=_copied,
    after_joining=_after_joining,
    # What grew until one dump may have levelled off by the next.
    without_state=lambda holders: _copied(Holders(holders.peak), {}, with_growth=False),
)
