# SPDX-License-Identifier: GPL-2.0-or-later
"""What the audit's silence covers."""

from ..profile.model import Profile
from ..text import count


def coverage_text(profile: Profile, top: int = 0) -> str | None:
    """Names the first `top` stubs that did not run, or all."""
    if not (coverage := profile.coverage) or not coverage.has_run:
        return None
    text = f"{coverage.ran:,} of the program's {count(len(coverage.has_run), 'stub')} ran."
    if names := [stub.function for stub in coverage.not_run]:
        more = f", and {len(names) - top:,} more (--top all)" if 0 < top < len(names) else ""
        text += f" Not run, and so not checked: {', '.join(names[: top or None])}{more}."
    return text
