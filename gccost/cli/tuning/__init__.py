# SPDX-License-Identifier: GPL-2.0-or-later
"""Searches for the collector's best settings, with native runs."""
