# SPDX-License-Identifier: GPL-2.0-or-later
"""The builds of gccost and the compilers that tests and benchmarks use.

`./bootstrap` names them, each as a list of folders separated by colons:
  GCCOST_BUILDS  build folders, each installed in its own `prefix`; the first is the main one
  GCCOST_OCAMLS  prefixes with OCaml, plain or conda's, used beside the system's compiler
GCCOST_TOOLCHAINS is the folder of all conda environments.
GCCOST_MLTON names MLton's compiler, if that is not on PATH.
GCCOST_EMULATED is the folder of an arm64 system, if the compilers and Valgrind on PATH are its own.
"""

import functools
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "tests/programs"
EMULATED = Path(os.environ["GCCOST_EMULATED"]) if "GCCOST_EMULATED" in os.environ else None
ARCH = "arm64" if EMULATED or os.uname().machine == "aarch64" else "amd64"
MLTON_CODEGENS = ["native", "c"] if ARCH == "amd64" else ["c"]  # its default first
_ARM64_MACHINE = slice(18, 20), b"\xb7\0"  # in an ELF header


def system_file(path):
    """A file of the system that is being tested, such as "/usr/bin/lua5.4"."""
    return Path(f"{EMULATED or ''}{path}")


def runnable(command, folder=None):
    """The command as strings, after the emulator if its program needs that."""
    words = [word if isinstance(word, bytes) else str(word) for word in command]
    program = Path(folder or "", os.fsdecode(words[0]))
    if EMULATED and program.is_file():
        place, machine = _ARM64_MACHINE
        with program.open("rb") as file:
            if file.read(place.stop)[place] == machine:
                return ["emulate", *words]
    return words


def output_of(command, **options):
    command = runnable(command, options.get("cwd"))
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done.stdout


def _folders(variable, default=""):
    return [Path(name) for name in os.environ.get(variable, default).split(":") if name]


@dataclass(frozen=True)
class Build:
    folder: Path

    @property
    def gccost(self):
        return self.folder / "prefix/bin/gccost"

    @property
    def tools(self):
        return self.folder / "prefix/libexec/valgrind"

    @functools.cached_property
    def valgrind(self):
        lines = (self.folder / "Makefile").read_text().splitlines()
        return next(Path(line[11:]) for line in lines if line.startswith("VALGRIND = "))

    @property
    def environment(self):
        return os.environ | {"VALGRIND_LIB": str(self.tools)}

    def __str__(self):
        return self.folder.name


@dataclass(frozen=True)
class OCaml:
    prefix: Path | None

    @property
    def _is_condas(self):
        return self.prefix and (self.prefix / "conda-meta").exists()

    @functools.cached_property
    def version(self):
        """Such as "4.13"."""
        if self._is_condas:
            whole = self.prefix.name.removeprefix("ocaml-")
        else:
            whole = output_of(["ocamlopt", "-version"], env=self.environment)
        return ".".join(whole.split(".")[:2])

    @functools.cached_property
    def is_flambda(self):
        configuration = ["ocamlopt", "-config"]
        return not self._is_condas and "flambda: true" in output_of(
            configuration, env=self.environment
        )

    @property
    def is_5(self):
        return self.version >= "5"

    @property
    def compacts(self):
        return self.version not in ("5.0", "5.1")

    @property
    def is_fully_supported(self):
        return self.version >= "4.13"

    @functools.cached_property
    def environment(self):
        if not self.prefix:
            return dict(os.environ)
        if not self._is_condas:
            return os.environ | {"PATH": f"{self.prefix}/bin:{os.environ['PATH']}"}
        entries = output_of(["micromamba", "run", "-p", self.prefix, "env", "-0"])
        return dict(entry.split("=", 1) for entry in entries.split("\0") if "=" in entry)

    @property
    def ocamlrun(self):
        return system_file(shutil.which("ocamlrun", path=self.environment["PATH"]))

    def compile(self, source, folder, *, bytecode=False, libraries=(), flags=("-g",)):
        """`source` is a file, or a folder with main.ml and what that needs."""
        source = PROGRAMS / source
        files = [source]
        if source.is_dir():
            files = sorted(source.iterdir(), key=lambda file: file.name == "main.ml")
        for file in files:
            shutil.copy(file, folder)
        compiler = ["ocamlc" if bytecode else "ocamlopt"]
        compiler += ["-custom"] if bytecode and len(files) > 1 else []
        for library in libraries:
            compiler += ["-I", f"+{library}", f"{library}.{'cma' if bytecode else 'cmxa'}"]
        command = [*compiler, *flags, *(file.name for file in files), "-o", "prog"]
        output_of(command, cwd=folder, env=self.environment)
        return folder / "prog"

    def __str__(self):
        return f"ocaml{self.version}{'-flambda' if self.is_flambda else ''}"


def compile_mlton(source, folder, codegen=MLTON_CODEGENS[0], *others):
    """`others` are options, and then C files of tests/programs."""
    compiler = os.environ.get("GCCOST_MLTON", "mlton")
    options = [str(word) for word in others if not str(word).endswith(".c")]
    stubs = [PROGRAMS / word for word in others if str(word).endswith(".c")]
    program = folder / f"{Path(source).stem}-{codegen}"
    command = [compiler, "-codegen", codegen, "-default-ann", "allowFFI true", *options]
    output_of([*command, "-output", program, PROGRAMS / source, *stubs], cwd=folder)
    return program


def compile_haskell(source, folder, *options):
    program = folder / "".join([Path(source).stem, *options])
    command = ["ghc", "-O", "-rtsopts", "-outputdir", folder, *options]
    output_of([*command, PROGRAMS / source, "-o", program])
    return program


def conda_program(package, name):
    """`package` is such as "lua-5.5". None if it is not installed, which CI does not allow."""
    folder = Path(os.environ.get("GCCOST_TOOLCHAINS", "/nonexistent"), package)
    is_installed = (folder / "complete").exists()
    assert is_installed or not os.environ.get("CI"), f"{package} is not installed"
    return folder / "bin" / name if is_installed else None


DEBIAN_PYTHON = str(system_file("/usr/bin/python3"))
BUILDS = [Build(folder) for folder in _folders("GCCOST_BUILDS", str(ROOT / "build/system"))]
OCAMLS = [OCaml(None), *map(OCaml, _folders("GCCOST_OCAMLS"))]
