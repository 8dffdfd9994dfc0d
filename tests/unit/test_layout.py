# SPDX-License-Identifier: GPL-2.0-or-later
"""Lines for a terminal, against rich's reading and wrapping of them."""

import os
import subprocess
import sys

from cli.terminal.layout import SCREEN_COLUMNS, wrapped
from cli.terminal.line import Text
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text as RichText
from toolchains import ROOT

STYLES = st.sampled_from(["", "bold", "dim", "bold red", "green", "yellow"])
SPANS = st.lists(st.tuples(st.text("ab 語", max_size=150), STYLES), max_size=5)
repeatable = settings(derandomize=True, database=None, deadline=None)


def looks(text):
    """Of each character that is not a space."""
    return [
        (character, bool(style.bold), bool(style.dim), style.color and style.color.number)
        for plain, style, _ in text.render(Console())
        for style in [style or Style()]
        for character in plain.replace(" ", "")
    ]


@repeatable
@given(SPANS)
def test_wrapping_keeps_every_character_and_its_style(spans):
    lines = wrapped(Text.of(spans), "   ")
    assert max(cell_len(line.plain) for line in lines) <= SCREEN_COLUMNS
    written = "".join(line.with_escapes(has_colour=True) for line in lines)
    assert looks(RichText.from_ansi(written)) == looks(RichText.assemble(*spans))


@repeatable
@given(st.lists(st.text("ab語", min_size=1, max_size=30), min_size=1, max_size=30).map(" ".join))
def test_lines_break_between_words(sentence):
    expected = [line.plain.rstrip() for line in RichText(sentence).wrap(Console(), SCREEN_COLUMNS)]
    assert [line.plain for line in wrapped(Text(sentence))] == expected


def test_a_report_does_not_load_richs_console():
    script = "import sys, cli.commands.run, cli.commands.annotate; print(*sys.modules)"
    environment = os.environ | {"PYTHONPATH": str(ROOT / "gccost")}
    loaded = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert {"rich.console", "rich.text", "jinja2"}.isdisjoint(loaded.split())
