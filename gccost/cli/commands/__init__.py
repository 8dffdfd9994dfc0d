# SPDX-License-Identifier: GPL-2.0-or-later
"""One module for each subcommand: its arguments, and what it does."""
