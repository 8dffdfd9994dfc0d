# SPDX-License-Identifier: GPL-2.0-or-later
"""The tool and the command agree on the ids in a profile."""

from collections import defaultdict

from cli.profile import ids
from harness import each_build, valgrind


@each_build
def test_the_command_knows_every_id_that_the_tool_can_write(build, tmp_path):
    done = valgrind(build, tmp_path, ["--gccost-list-ids=yes", "true"])
    assert done.returncode == 0, done.stderr
    listed = defaultdict(set)
    for family, name in map(str.split, done.stdout.splitlines()):
        listed[family].add(name)
    assert listed.keys() == ids.KNOWN.keys()
    unknown = {(f, name) for f, names in listed.items() for name in names - set(ids.KNOWN[f])}
    assert not unknown, "add these to gccost/cli/profile/ids.py"
