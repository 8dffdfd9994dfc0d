# SPDX-License-Identifier: GPL-2.0-or-later
"""What people read in a terminal or a pipe."""
