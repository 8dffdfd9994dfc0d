# SPDX-License-Identifier: GPL-2.0-or-later
"""Measures a running process, one interval at a time: by asking the tool, or by sampling."""
