# SPDX-License-Identifier: GPL-2.0-or-later
"""Sites, the reasons for collections, the heap over time and the paths, in the JSON report."""

from ..growth import growing_sites
from ..heap import HeapPoint, Site
from ..model import Profile
from ..values import Json
from .paths import paths_as_json


def site_as_json(site: Site) -> Json:
    return {
        **site.id._asdict(),
        **{f"{name}_words": words for name, words in site.words.items()},
        "caused_Ir": site.caused["Ir"],
    }


def _point_as_json(point: HeapPoint) -> Json:
    return {
        "cycle": point.cycle,
        "Ir": point.instructions,
        "heap_words": point.heap_words,
        "live_words": point.live_words,
        "sites": [
            {**site._asdict(), "live_words": words} for site, words in point.sites.most_common()
        ],
    }


def heap_as_json(profile: Profile) -> Json:
    if not (heap := profile.heap):
        return dict.fromkeys(("sites", "reasons", "heap", "paths"))
    growing = growing_sites(heap, profile.total["Ir"])
    sites = [
        {
            **site_as_json(site),
            "caused_L1m": site.caused.get("L1m"),
            "caused_LLm": site.caused.get("LLm"),
            "causes": site.causes,
            "block": site.block and site.block._asdict(),
            "promoted_block": site.promoted_block and site.promoted_block._asdict(),
            "major_block": site.major_block and site.major_block._asdict(),
            "via": [
                {**line._asdict(), "caused_Ir": sum(path.caused for path in paths)}
                for line, paths in heap.package_lines(site.id)
            ],
            "growing": site.id in growing if heap.history else None,
        }
        for site in heap.sites_by_cost
    ]
    reasons = [
        {"collection": r.collection, "reason": r.text, "count": r.count, "cost": r.cost}
        for r in heap.reasons_by_cost()
    ]
    history = list(map(_point_as_json, heap.history))
    paths = heap.paths and paths_as_json(heap.paths)
    knows_reasons = reasons or not profile.total["GcIr"]
    return {
        "sites": sites,
        "reasons": reasons if knows_reasons else None,
        "heap": history or None,
        "paths": paths,
    }
