# SPDX-License-Identifier: GPL-2.0-or-later
import pytest
from toolchains import PROGRAMS, output_of


@pytest.fixture
def cc(tmp_path):
    """Compiles a program of tests/programs/c."""

    def compile_c(source, *flags, output="prog"):
        output_of(["gcc", "-g", PROGRAMS / "c" / source, *flags, "-o", tmp_path / output])
        return tmp_path / output

    return compile_c
