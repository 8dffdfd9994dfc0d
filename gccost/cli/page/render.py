# SPDX-License-Identifier: GPL-2.0-or-later
"""Fills in the page's template."""

import base64
import hashlib
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from ..findings.finding import errors_first
from ..findings.focus import focus_heading, focus_of, focus_weight
from ..findings.rules import findings_in
from ..findings.verdict import has_reference, verdict_on
from ..profile import gaps
from ..profile.ids import Capability
from ..profile.library import declared_at
from ..profile.model import Profile
from ..profile.paths import METRICS
from ..profile.places import Place, shown
from ..profile.source import quoted
from ..tables.coverage import coverage_text
from ..tables.functions import Selection, function_table
from ..tables.memory import held_by, holders_caption, memory_summary, resident_table
from ..tables.overview import collection_counts, run_facts
from ..tables.pauses import pause_lengths, pause_table
from ..tables.roles import gc_shares, gc_time, generation_table, role_table
from ..tables.sites import reason_table, site_table, sum_note
from ..tables.stubs import object_table, stub_table
from ..text import count, percent, printable, size
from . import charts
from .data import flame_data, moment_data, places_drawn
from .listings import annotated_source
from .tables import data_cells, fixed, sortable

_FOLDER = Path(__file__).parent
_SCRIPTS = "common", "tables", "flame", "moments"


def _visible(value: object) -> object:
    """Spells out control characters and stray bytes in every value, before it is escaped."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _as_json(value: object) -> Markup:
    """For an attribute in single quotes."""
    return htmlsafe_json_dumps(value, separators=(",", ":"))


def _held_places(profile: Profile) -> Iterator[Place]:
    for container in profile.containers_at_peak:
        yield from (container.place, *container.path, *(each.site for each in container.contents))


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        finalize=_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # folding constants takes longer than it saves
    )
    environment.globals.update(count=count, percent=percent, size=size, pause_lengths=pause_lengths)
    environment.globals.update(held_by=held_by, holders_caption=holders_caption, quoted=quoted)
    environment.globals.update(declared_at=declared_at, shown_name=shown, as_json=_as_json)
    environment.globals.update(focus_heading=focus_heading, focus_weight=focus_weight)
    environment.globals.update(coverage_text=coverage_text, data_cells=data_cells)
    return environment


def render(profile: Profile) -> str:
    findings = findings_in(profile)
    ordered = errors_first(findings or [])
    focus, heap = focus_of(profile, ordered), profile.heap
    tables = {
        "sites": sortable(site_table(profile, heap)) if heap else None,
        "functions": sortable(function_table(profile, Selection(top=0))),
        "stubs": None if profile.stubs is None else sortable(stub_table(profile)),
        "objects": sortable(object_table(profile)),
    }
    linked = {*places_drawn(heap), *_held_places(profile), *(entry.place for entry in focus)}
    linked |= {entry.caller for entry in focus if entry.caller}
    linked = linked.union(*(table.places for table in tables.values() if table))
    source = annotated_source(profile, ordered, linked)
    script = "".join((_FOLDER / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    template = _environment().get_template("page.html")
    return template.render(
        profile=profile,
        can_have_stubs=Capability.STUBS in profile.can_measure,
        can_have_sites=Capability.SITES in profile.can_measure,
        facts=[*run_facts(profile), *collection_counts(profile, is_brief=False)],
        gaps=[*gaps.mishaps(profile), *gaps.not_checked(profile)],
        notes=gaps.other_notes(profile),
        gc_shares=gc_shares(profile),
        gc_time=gc_time(profile),
        verdict=verdict_on(profile) if has_reference(profile) else None,
        findings=None if findings is None else ordered,
        roles=profile.roles and fixed(role_table(profile)),
        generations=fixed(generation_table(profile)),
        pauses=fixed(pause_table(profile)),
        reasons=profile.heap and sortable(reason_table(profile, profile.heap)),
        **tables,
        sum_note=sum_note(profile),
        memory_summary=memory_summary(profile),
        resident=fixed(resident_table(profile)),
        snapshot=profile.at_peak,
        heap_chart=charts.heap_size(profile),
        cycle_chart=charts.major_cycles(profile),
        source=source,
        focus=focus,
        metrics=METRICS,
        flame=flame_data(profile, source),
        moments=moment_data(profile, source),
        style=Markup((_FOLDER / "page.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
