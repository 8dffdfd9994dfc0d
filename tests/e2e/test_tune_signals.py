# SPDX-License-Identifier: GPL-2.0-or-later
"""A signal to gccost tune ends its trial too."""

import os
import select
import signal
import subprocess

import pytest
from toolchains import BUILDS

# Starts a daemon in a session of its own, and writes both ids to a pipe.
TRIAL = "{} daemon=$(setsid sleep 100 >/dev/null & echo $!); echo $$ $daemon >pids; exec sleep 100"


@pytest.mark.parametrize(
    ("number", "prelude"),
    [(signal.SIGTERM, ""), (signal.SIGHUP, "trap '' TERM HUP;"), (signal.SIGKILL, "")],
    ids=["term", "ignored", "kill"],
)
def test_the_trial_ends(number, prelude, tmp_path):
    os.mkfifo(tmp_path / "pids")
    command = [BUILDS[0].gccost, "tune", "--", "sh", "-c", TRIAL.format(prelude)]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.DEVNULL) as tune:
        handles = [os.pidfd_open(int(pid)) for pid in (tmp_path / "pids").read_text().split()]
        tune.send_signal(number)
        assert tune.wait() == -number
    patience = 30 if number == signal.SIGKILL else 0  # otherwise it has waited for them
    running = [each for each in handles if not select.select([each], [], [], patience)[0]]
    for each in running:
        signal.pidfd_send_signal(each, signal.SIGKILL)
    assert len(handles) == 2 and not running
