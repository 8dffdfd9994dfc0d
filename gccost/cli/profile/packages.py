# SPDX-License-Identifier: GPL-2.0-or-later
"""Charges what a package allocates to the user's line that called it.

A package is a module whose source is not in the user's project, or that --library names. The paths
say how each of its sites divides among the user's lines.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ..grouping import grouped
from .heap import Heap, HeapPoint, Site, add_sites
from .model import Profile
from .paths import CallPath, places_on
from .places import Place

Weigh = Callable[[CallPath], int]
Callers = dict[Place, dict[Place, list[CallPath]]]  # by the package's line, and then the user's

# How to weigh a path in dividing each of a site's figures. Paths measure the first five themselves;
# the others go by the nearest figure that they have, and those not listed by live words.
_WEIGHTS: dict[str, Weigh] = {
    "allocated": lambda path: path.allocated,
    "promoted": lambda path: path.promoted,
    "major": lambda path: path.major,
    "live_at_peak": lambda path: path.live_at_peak or 0,
    "live_at_exit": lambda path: path.live_at_exit or 0,
    "boxed_float": lambda path: path.allocated,
    "boxed_integer": lambda path: path.allocated,
    "promoted_dead": lambda path: path.promoted,
    "died_young": lambda path: max(path.allocated - path.promoted, 0),
    "died_promoted": lambda path: max(path.promoted - (path.live_at_exit or 0), 0),
    "died_major": lambda path: max(path.major - (path.live_at_exit or 0), 0),
}


def _live(path: CallPath) -> int:
    return max(path.live_at_peak or 0, path.live_at_exit or 0)


def _module(name: str, file: str | None) -> str | None:
    """The outermost, or None for C."""
    module, dot, _ = name.partition(".")
    return module if dot and (module[:1].isupper() or (file or "").endswith(".py")) else None


def _is_within(name: str, library: str) -> bool:
    """Letter case is ignored, since a package and its module often differ in that alone."""
    return f"{name.lower()}.".startswith(f"{library.lower()}.")


def _named_by(library: str, names: set[str]) -> set[str]:
    """Within a project, Shop.Catalog is known as Catalog."""
    outermost = {name for name in names if _is_within(name, library)}
    return outermost or {name for name in names if f".{library.lower()}." in name.lower()}


def _users_modules(profile: Profile, code: set[tuple[str, str | None]]) -> set[str]:
    own: set[str] = set()
    for module, file in {(_module(name, file), file) for name, file in code}:
        if module and file and module not in own and profile.source_finder.is_users(file, module):
            own.add(module)
    return own


def _package_names(profile: Profile, libraries: Sequence[str]) -> set[str]:
    """If none of the program's source is here, nothing tells a package from the rest."""
    heap = profile.heap or Heap()
    code = {(f.id.name, f.id.file) for f in profile.functions if f.id not in profile.library}
    code |= {site.id[:2] for site in heap.sites}
    own = _users_modules(profile, code)
    if own or libraries:  # a function that was always inlined is only in the paths
        code |= {place[:2] for place in places_on(heap.paths or [])}
        own = _users_modules(profile, code)
    names = {
        name for name, file in code if own and (module := _module(name, file)) and module not in own
    }
    for library in libraries:
        named = _named_by(library, {name for name, _ in code})
        if not named and not any(_is_within(f.name, library) for f in profile.library):
            profile.notes.append(f"--library: no module named {library} ran.")
        names |= named
    return names


def _charged(path: CallPath, packages: set[str]) -> CallPath:
    if path.site.function not in packages:
        return path
    own = (place for place in reversed(path.frames) if place.function not in packages)
    return path._replace(site=next(own, path.site))


def _parts(whole: int, groups: Iterable[list[CallPath]], weigh: Weigh) -> list[int]:
    """They add up to the whole. Where `weigh` gives nothing, a more general weight decides."""
    groups = list(groups)
    for each in weigh, lambda p: p.promoted + p.major, lambda p: p.all_words, lambda _: 1:
        weights = [sum(map(each, group)) for group in groups]
        if left := sum(weights):
            break
    parts = []
    for weight in weights:
        parts.append(whole * weight // left if weight else 0)
        whole, left = whole - parts[-1], left - weight
    return parts


def _divided(site: Site, lines: dict[Place, list[CallPath]]) -> list[Site]:
    def parts(whole: int, weigh: Weigh = lambda path: path.caused) -> list[int]:
        return _parts(whole, lines.values(), weigh)

    caused = {event: parts(cost) for event, cost in site.caused.items()}
    words = {key: parts(n or 0, _WEIGHTS.get(key, _live)) for key, n in site.words.items()}
    # Each cause takes its part of what the others have left, so that they add up both ways.
    room, causes = list(caused["Ir"]), [Counter[str]() for _ in lines]
    for cause, cost in site.causes.items():
        left = sum(room)
        for n, own in enumerate(room):
            causes[n][cause] = part = cost * own // left if left else 0
            room[n], cost, left = own - part, cost - part, left - own
    return [
        replace(
            site,
            id=line,
            caused={event: each[n] for event, each in caused.items()},
            words={k: None if site.words[k] is None else each[n] for k, each in words.items()},
            causes=+causes[n],
            stub=site.stub if line == site.id else None,
        )
        for n, line in enumerate(lines)
    ]


def _point(point: HeapPoint, callers: Callers, packages: set[str]) -> HeapPoint:
    """A site too small to be in the point's own sample divides as it does over the run."""
    charged = (_charged(path, packages) for path in point.paths)
    sampled = _callers(p for p in charged if p.site in callers.get(p.frames[-1], ()))
    sites: Counter[Place] = Counter()
    for site, words in point.sites.items():
        lines = sampled.get(site) or callers.get(site)
        parts = zip(lines, _parts(words, lines.values(), _live), strict=True) if lines else None
        sites.update(dict(parts) if parts else {site: words})
    return replace(point, sites=+sites)


def _with_own_peak(site: Site, history: list[HeapPoint], other_peak: int) -> Site:
    """A package's line may peak for one caller, and another caller's words at another time."""
    seen = (point.sites[site.id] for point in history)
    peak = max(other_peak, *seen, site.words["live_at_peak"] or 0, site.words["live_at_exit"] or 0)
    return replace(site, words=site.words | {"peak_live": peak})


def _callers(paths: Iterable[CallPath]) -> Callers:
    return {
        site: grouped(its_paths, lambda path: path.site)
        for site, its_paths in grouped(paths, lambda path: path.frames[-1]).items()
    }


def _charged_heap(heap: Heap, packages: set[str]) -> Heap:
    paths = [_charged(path, packages) for path in heap.paths or []]
    callers = _callers(path for path in paths if path.frames[-1].function in packages)
    if not callers:
        return heap
    sites = [
        part
        for site in heap.sites
        for part in (_divided(site, callers[site.id]) if site.id in callers else [site])
    ]
    history = [_point(point, callers, packages) for point in heap.history]
    charted = {site for point in heap.history for site in point.sites}
    lines = {line for site in charted & callers.keys() for line in callers[site]}
    own = {s.id: s.words["peak_live"] or 0 for s in heap.sites if s.id not in callers}
    sites = [
        _with_own_peak(site, history, own.get(site.id, 0)) if site.id in lines else site
        for site in add_sites(sites)
    ]
    return replace(heap, sites=sites, history=history, paths=paths, original=heap)


def charge_packages(profile: Profile, libraries: Sequence[str] = ()) -> Profile:
    """Call it once, on the sum that is to be reported."""
    profile.packages = _package_names(profile, libraries)
    profile.library |= {f.id for f in profile.functions if f.id.name in profile.packages}
    if profile.heap and profile.heap.paths is None and libraries:
        profile.notes.append("--library cannot move the sites of a profile that has no call paths.")
    if profile.heap and profile.packages:
        profile.heap = _charged_heap(profile.heap, profile.packages)
    return profile
