# SPDX-License-Identifier: GPL-2.0-or-later
"""The forms in which a profile is shown."""
