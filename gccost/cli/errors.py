# SPDX-License-Identifier: GPL-2.0-or-later
"""The error that users see."""


class UserError(Exception):
    """Bad usage or input. The message is one line that names the cause."""
