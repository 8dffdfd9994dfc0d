# SPDX-License-Identifier: GPL-2.0-or-later
"""How the results of each analysis are read, added, joined across dumps and given as JSON."""
