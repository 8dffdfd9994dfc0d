# SPDX-License-Identifier: GPL-2.0-or-later
"""Ends gccost as the user's program ended."""

import resource
import signal


def end_with(status: int) -> int:
    """Returns the exit status, or dies of the signal that a negative one stands for."""
    if status >= 0:
        return status
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if -status != signal.SIGKILL:
        signal.signal(-status, signal.SIG_DFL)
    signal.raise_signal(-status)
    return 128 - status
