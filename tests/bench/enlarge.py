# SPDX-License-Identifier: GPL-2.0-or-later
"""Makes one large profile from a small one, as if its program were linked several times over."""

import json
import re

_RECORD = "# gccost "
_REFERENCE = re.compile(r"^(c?fn|fl|c?fi|fe)=\((\d+)\)(?: (.*))?$", re.M)


def _path(path, copy):
    return path if path in (None, "???") or not copy else f"{path}.{copy}"


def _graph(text, copy, n_functions):
    def renamed(match):
        key, number, name = match[1], int(match[2]), match[3]
        if key.endswith("fn"):
            number += copy * n_functions
            name = name and (f"{name}_copy{copy}" if copy else name)
        else:
            number += copy * len(text)
            name = _path(name, copy)
        return f"{key}=({number})" + (f" {name}" if name else "")

    return _REFERENCE.sub(renamed, text)


def _placed(entry, copy, n_functions):
    """A copy of a site, a stub or an error."""
    moved = {key: entry[key] + copy * n_functions for key in ("function", "stub") if key in entry}
    if "name" in entry and copy:
        moved["name"] = f"{entry['name']}_copy{copy}"
    if "file" in entry:
        moved["file"] = _path(entry["file"], copy)
    return entry | moved


def _paths(record, times, n_functions, n_ids):
    frames, calls, paths = [], [], []
    for copy in range(times):
        first_call, first_id = len(calls) // 2, copy * n_ids
        for frame in record["frames"]:
            frames.append(_placed(frame, copy, n_functions) | {"id": frame["id"] + first_id})
        for caller, site in zip(record["calls"][::2], record["calls"][1::2], strict=True):
            calls += caller and caller + first_call, site + first_id
        paths += ([call + first_call, *figures] for call, *figures in record["paths"])
    return record | {"frames": frames, "calls": calls, "paths": paths}


def _records(records, times, n_functions):
    frames = (frame for r in records if r["record"] == "paths" for frame in r["frames"])
    n_ids = 1 + max((r["id"] for r in [*records, *frames] if "id" in r and "line" in r), default=0)
    copies = range(times)
    for record in records:
        match record["record"]:
            case "site":
                for copy in copies:
                    yield _placed(record, copy, n_functions) | {"id": record["id"] + copy * n_ids}
            case "error":
                yield from (_placed(record, copy, n_functions) for copy in copies)
            case "stubs":
                stubs = [_placed(s, copy, n_functions) for copy in copies for s in record["stubs"]]
                yield record | {"stubs": stubs}
            case "paths":
                yield _paths(record, times, n_functions, n_ids)
            case "calls":
                yield record | {"counts": record["counts"] * times}
            case "phase" | "part" | "reason":
                yield record | {"cost": {event: n * times for event, n in record["cost"].items()}}
            case _:
                yield record


def enlarged(text, times):
    """The profile with `times` as many functions, files, lines, sites, paths, stubs and errors."""
    head, graph, records, totals = re.fullmatch(
        rf"(.*?\nevents:[^\n]*\n)(.*?)({_RECORD}.*)totals:(.*)", text, re.S
    ).groups()
    records = [json.loads(line) for line in re.findall(f"^{_RECORD}(.*)", records, re.M)]
    n_functions = next(len(r["counts"]) for r in records if r["record"] == "calls")
    return "".join(
        [
            head,
            *(_graph(graph, copy, n_functions) for copy in range(times)),
            *(f"{_RECORD}{json.dumps(r)}\n" for r in _records(records, times, n_functions)),
            "totals: " + " ".join(str(int(n) * times) for n in totals.split()) + "\n",
        ]
    )
