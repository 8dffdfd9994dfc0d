# SPDX-License-Identifier: GPL-2.0-or-later
"""The gccost command. The tool records facts; this package judges and presents them."""
