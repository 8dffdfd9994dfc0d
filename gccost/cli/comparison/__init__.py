# SPDX-License-Identifier: GPL-2.0-or-later
"""Compares two profiles, which may come from different builds."""
