# SPDX-License-Identifier: GPL-2.0-or-later
"""The rules and the advice for OCaml."""
