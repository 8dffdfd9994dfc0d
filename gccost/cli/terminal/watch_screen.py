# SPDX-License-Identifier: GPL-2.0-or-later
"""`gccost watch` for a terminal, where each interval is drawn over the last."""

from collections import deque
from typing import TextIO

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text as RichText

from ..watching.interval import Interval
from .layout import HEADING, QUIET, styled
from .line import Text
from .watch_view import AXIS_WIDTH, chart, head, tables

_BLOCKS = " ▁▂▃▄▅▆▇█"
_ASCII_BLOCKS = " ...::###"
_LONGEST_HISTORY = 1000


def _wrapping(text: Text) -> RichText:
    return RichText.assemble(*text.spans)


def _cropped(text: Text) -> RichText:
    return RichText.assemble(*text.spans, no_wrap=True, overflow="crop")


class View:
    def __init__(self, out: TextIO, subject: str, period: float) -> None:
        self._subject, self._period = subject, period
        self._history = deque[float | str](maxlen=_LONGEST_HISTORY)
        self._console = Console(file=out, highlight=False)
        self._live = Live(
            Group(_wrapping(styled(subject, HEADING)), _wrapping(styled("Measuring", QUIET))),
            console=self._console,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._live.start(refresh=True)
        self._console.show_cursor()  # or it would stay hidden if we were killed

    def _draw(self, columns: dict[str, Interval]) -> None:
        history = list(self._history)[-max(1, self._console.width - AXIS_WIDTH - 1) :]
        blocks = _ASCII_BLOCKS if self._console.options.ascii_only else _BLOCKS
        title, *summary = head(self._subject, next(iter(columns.values())))
        sections = [chart(history, self._period, blocks), *filter(None, tables(columns))]
        body = Text("\n\n").join(Text("\n").join(section) for section in sections)
        screen = Group(_cropped(title), *map(_wrapping, summary), RichText(), _cropped(body))
        self._live.update(screen, refresh=True)

    def show(self, interval: Interval, total: Interval) -> None:
        mark = "." if interval.is_idle else "?"
        self._history.append(mark if interval.gc_share is None else interval.gc_share)
        self._draw({"Now": interval, "So far": total})

    def finish(self, total: Interval) -> None:
        self._draw({"Total": total})
        self._live.stop()
