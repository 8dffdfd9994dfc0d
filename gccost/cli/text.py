# SPDX-License-Identifier: GPL-2.0-or-later
"""Turns users' text and measured numbers into words for a terminal."""


def printable(text: str) -> str:
    """Spells out whatever a terminal would act on, such as an escape or a newline."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def percent(part: int, whole: int) -> str:
    """A share that reads 0% or 100% only if it is exactly that."""
    if whole == 0:
        return "-"
    rounded = f"{100 * part / whole:.1f}%"
    if rounded == "0.0%" and part > 0:
        return "<0.1%"
    if rounded == "100.0%" and part < whole:
        return ">99.9%"
    return rounded


def relative(old: int, new: int) -> str:
    """As in "+12.5%". It reads -100% only if nothing is left."""
    if old == new or old == 0:
        return ""
    return f"{max(100 * (new - old) / old, -99.9 if new else -100):+,.1f}%"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def abbreviated(number: int | None) -> str:
    """Three figures or so, as in "12.3M". An unknown number is "?"."""
    if number is None:
        return "?"
    for power, suffix in (12, "T"), (9, "G"), (6, "M"), (3, "k"):
        if number >= 0.9995 * 10**power and number >= 10_000:
            return f"{number / 10**power:.3g}{suffix}"
    return f"{number:,}"


def size(n_bytes: int) -> str:
    for power, unit in (30, "GiB"), (20, "MiB"), (10, "KiB"):
        if n_bytes >= 2**power:
            return f"{n_bytes / 2**power:.1f}".removesuffix(".0") + f" {unit}"
    return count(n_bytes, "byte")


def block_size(n_bytes: int) -> str:
    """For a sentence about C blocks, where a small size is one to look for in the source."""
    return count(n_bytes, "byte") if n_bytes < 10_000 else size(n_bytes)
