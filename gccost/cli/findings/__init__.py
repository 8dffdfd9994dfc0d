# SPDX-License-Identifier: GPL-2.0-or-later
"""Judgements that follow from a profile's facts."""
