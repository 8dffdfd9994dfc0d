# SPDX-License-Identifier: GPL-2.0-or-later
"""The report as a web page. Python chooses what to show, and only the templates make markup."""
