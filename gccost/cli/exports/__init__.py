# SPDX-License-Identifier: GPL-2.0-or-later
"""What other programs read: the JSON of each command, and the trace for Perfetto."""
