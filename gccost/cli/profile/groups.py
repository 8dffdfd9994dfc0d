# SPDX-License-Identifier: GPL-2.0-or-later
"""Adds up sites and functions by function, module or library."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import takewhile
from pathlib import PurePath

from ..grouping import grouped
from .heap import Heap, add_sites
from .merge import add_functions
from .model import Profile
from .places import FunctionId, Place, base_name

GROUPINGS = "line", "function", "module", "library"


def _modules(name: str) -> list[str]:
    """As in ["Base", "List"] for Base.List.map. C has none."""
    return list(takewhile(lambda part: part[:1].isupper(), name.split(".")[:-1]))


@cache
def module_of(name: str, file: str | None) -> str:
    """The compilation unit, without the modules within it. For C, the file."""
    modules, base = _modules(name), base_name(file)
    if not modules:
        return name if name.startswith("(") else base or "(C)"
    lowered, stem = [module.lower() for module in modules], base.partition(".")[0].lower()
    return ".".join(modules[: lowered.index(stem) + 1] if stem in lowered else modules)


def _library_of(name: str, file: str | None, profile: Profile) -> str:
    """Dune wraps a library's modules in one. An unwrapped library is known by its folder."""
    top, _, inner = module_of(name, file).partition(".")
    if not _modules(name):
        return name if name.startswith("(") else "(C)"
    if top.startswith(("Stdlib", "Camlinternal", "Std_exit")):
        return "Stdlib"
    if inner or name in profile.packages:
        return top if inner else top.partition("_")[0]
    folder = PurePath(file or "").parent.name
    return f"{folder}/" if folder else top


def _grouped_heap(heap: Heap, key: Callable[[Place], Place]) -> Heap:
    def regrouped(sites: Counter[Place]) -> Counter[Place]:
        return Counter({k: sum(map(sites.__getitem__, g)) for k, g in grouped(sites, key).items()})

    history = [replace(point, sites=regrouped(point.sites)) for point in heap.history]
    parts = grouped(heap.sites, lambda site: key(site.id))
    sites = add_sites([replace(site, id=key(site.id)) for site in heap.sites])
    # The sites may peak at different times. The history lacks only the smallest of them.
    for site in (site for site in sites if site.words["peak_live"] and history):
        seen = [point.sites[site.id] for point in history] + [site.words["live_at_peak"] or 0]
        site.words = site.words | {
            "peak_live": max(*seen, *(part.words["peak_live"] or 0 for part in parts[site.id]))
        }
    return replace(heap, sites=sites, history=history, paths=None, original=None)


def grouped_by(grouping: str, profile: Profile) -> Profile:
    """A profile for tables, in which each group is one site and one function.

    A group's inclusive cost is not known, since its functions call each other. By library, a
    package keeps what it allocates.
    """

    def group_of(name: str, file: str | None) -> str:
        return module_of(name, file) if grouping == "module" else _library_of(name, file, profile)

    def site_group(place: Place) -> Place:
        if grouping == "function":
            return place._replace(line=None)
        return Place(group_of(place.function, place.file), None, None)

    def function_group(function: FunctionId) -> FunctionId:
        name, file, binary = function
        file = file or files.get(module_of(name, None))
        is_unplaced_c = not _modules(name) and binary and (grouping == "library" or not file)
        group = f"C in {base_name(binary)}" if is_unplaced_c else group_of(name, file)
        return FunctionId(group, None, None)

    if grouping == "line":
        return profile
    heap = profile.heap and (profile.heap.as_recorded if grouping == "library" else profile.heap)
    # A stripped function has no file, but the sites of its module do.
    places = (site.id for site in heap.sites if _modules(site.id.function)) if heap else ()
    files = {module_of(name, file): file for name, file, _ in places if file}
    functions = profile.functions
    if grouping != "function":
        functions = [
            replace(add_functions(members, profile.events), id=group, line=None)
            for group, members in grouped(functions, lambda f: function_group(f.id)).items()
        ]
    return replace(profile, heap=heap and _grouped_heap(heap, site_group), functions=functions)
