# SPDX-License-Identifier: GPL-2.0-or-later
"""What the audit's silence covers, in sentences."""

from ..profile.model import Profile
from ..text import count


def coverage_sentence(profile: Profile) -> str | None:
    if not (coverage := profile.coverage) or not coverage.has_run:
        return None
    return f"{coverage.ran:,} of the program's {count(len(coverage.has_run), 'stub')} ran."


def not_run_sentence(profile: Profile, top: int = 0) -> str | None:
    """Names the first `top` stubs that did not run, or all."""
    names = [stub.function for stub in profile.coverage.not_run] if profile.coverage else []
    if not names:
        return None
    more = f", and {len(names) - top:,} more (--top all)" if 0 < top < len(names) else ""
    return f"Not run, and so not checked: {', '.join(names[: top or None])}{more}."
