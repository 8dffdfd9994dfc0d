# SPDX-License-Identifier: GPL-2.0-or-later
"""The advice for MLton."""

from .ffi import DOUBLE_FREE, LEAK

FFI_RULES = {
    "leak": LEAK._replace(
        advice="Free it on every path, or hold the pointer in a MLton.Finalizable.t whose "
        "finalizer frees it."
    ),
    "double-free": DOUBLE_FREE._replace(
        advice="Free it in one place only. If a finalizer frees it too, keep the pointer in a "
        "ref, and set that to MLton.Pointer.null."
    ),
}
