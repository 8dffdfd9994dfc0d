# SPDX-License-Identifier: GPL-2.0-or-later
"""What each table of the report holds. terminal/table.py and page/tables.py draw them."""
