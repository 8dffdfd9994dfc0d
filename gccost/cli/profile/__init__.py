# SPDX-License-Identifier: GPL-2.0-or-later
"""Profiles: their model, and how to find, read and add them."""
