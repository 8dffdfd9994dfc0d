# SPDX-License-Identifier: GPL-2.0-or-later
"""A line of text in several styles.

rich has the like, but loading that takes a quarter of a small report's time.
"""

from collections.abc import Iterable

from rich.cells import cell_len

_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33"}
_COLOURS = "red", "green", "yellow"

Span = tuple[str, str]  # some characters, and their style: words of _CODES


class Text:
    """It never changes."""

    __slots__ = "plain", "spans"

    def __init__(self, plain: str = "", style: str = "") -> None:
        self.plain = plain
        self.spans: tuple[Span, ...] = ((plain, style),) if plain else ()

    @staticmethod
    def of(spans: Iterable[Span]) -> "Text":
        text = Text()
        text.spans = tuple(span for span in spans if span[0])
        text.plain = "".join([plain for plain, _ in text.spans])
        return text

    @property
    def width(self) -> int:
        """In a terminal's columns."""
        return len(self.plain) if self.plain.isascii() else cell_len(self.plain)

    def __add__(self, other: "Text | str") -> "Text":
        return Text.of(self.spans + (Text(other) if isinstance(other, str) else other).spans)

    def join(self, texts: Iterable["Text"]) -> "Text":
        spans = [span for text in texts for span in self.spans + text.spans]
        return Text.of(spans[len(self.spans) :])

    def between(self, start: int, end: int) -> "Text":
        spans = []
        for plain, style in self.spans:
            spans.append((plain[max(start, 0) : max(end, 0)], style))
            start, end = start - len(plain), end - len(plain)
        return Text.of(spans)

    def rstrip(self) -> "Text":
        return self.between(0, len(self.plain.rstrip()))

    def adding_style(self, added: str) -> "Text":
        return Text.of((plain, f"{added} {style}") for plain, style in self.spans)

    def with_escapes(self, *, has_colour: bool) -> str:
        """As a terminal takes it."""
        parts = []
        for plain, style in self.spans:
            codes = [_CODES[word] for word in style.split() if has_colour or word not in _COLOURS]
            parts.append(f"\x1b[{';'.join(codes)}m{plain}\x1b[0m" if codes else plain)
        return "".join(parts)
