# SPDX-License-Identifier: GPL-2.0-or-later
"""Fills in the page's template."""

import base64
import hashlib
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..findings.rules import findings_in
from ..findings.verdict import verdict_on
from ..profile.model import Profile
from ..terminal.findings import errors_first, title_of, weight_of
from ..terminal.pauses import longest_pauses, pause_lengths
from ..text import count, printable
from . import charts, tables
from .listings import annotated_source
from .overview import overview_of

_FOLDER = Path(__file__).parent


def _visible(value: object) -> object:
    """Spells out control characters and stray bytes in every value, before it is escaped."""
    return printable(value) if type(value) is str else value


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        finalize=_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        count=count, pause_lengths=pause_lengths, title_of=title_of, weight_of=weight_of
    )
    return environment


def render(profile: Profile) -> str:
    findings = findings_in(profile)
    ordered = errors_first(findings or [])
    script = (_FOLDER / "sort.js").read_text(encoding="utf-8")
    template = _environment().get_template("page.html")
    return template.render(
        profile=profile,
        overview=overview_of(profile),
        verdict=verdict_on(profile),
        findings=None if findings is None else ordered,
        roles=tables.roles(profile),
        generations=tables.generations(profile),
        pauses=longest_pauses(profile, profile.timeline) if profile.timeline else [],
        reasons=tables.reasons(profile),
        sites=tables.sites(profile),
        functions=tables.functions(profile),
        stubs=tables.stubs(profile),
        objects=tables.objects(profile),
        heap_chart=charts.heap_size(profile),
        cycle_chart=charts.major_cycles(profile),
        source=annotated_source(profile, ordered),
        style=Markup((_FOLDER / "page.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
