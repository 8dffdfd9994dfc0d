# SPDX-License-Identifier: GPL-2.0-or-later
"""Finds the files that a profile names, and tells the user's from those of installed packages."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from ..grouping import grouped
from .places import FunctionId, base_name

# What dune puts before a path within a project. Dune 3 writes the first for packages too.
_DUNE_FOLDER = re.compile(r"^/workspace_root/|^(?:.*/)?_build/(?:\.sandbox/[^/]+/)?[^/]+/")
_INSTALLED = re.compile(
    r"/(?:\.opam|_opam|\.opam-switch|_build/_private)/|^/usr/lib(?:64)?/|/lib(?:64)?/python3"
)
_SWITCH = re.compile(r"(.*)/\.opam-switch/build/")
_WRITTEN_NAME = re.compile(r"(?:.*\.)(?!entry$|fun_\d|anon_fn)([a-z_]\w*)(?:#\d+)?")
_LEAST_NAMES = 0.5  # a preprocessor may have made the others
_SYSTEM_LIBRARIES = "/usr/lib/ocaml", "/usr/lib/*/ocaml/*"  # as patterns


def _on_disk(file: str) -> str:
    """Restores the bytes that the profile's reader spelled out, since they are not UTF-8."""
    if os.path.exists(file):
        return file
    return re.sub(r"\\x([89a-f][0-9a-f])", lambda m: os.fsdecode(bytes.fromhex(m[1])), file)


def _defines(path: Path, functions: list[str]) -> bool:
    names = {found[1].encode() for found in map(_WRITTEN_NAME.fullmatch, functions) if found}
    with suppress(OSError):
        return len(names & set(re.findall(rb"\w+", path.read_bytes()))) >= _LEAST_NAMES * len(names)
    return True


def _matching(pattern: str) -> list[str]:
    return glob.glob(pattern)


def _folders_in(folder: str) -> list[os.DirEntry[str]]:
    with suppress(OSError):
        return [entry for entry in os.scandir(folder) if entry.name[0] != "." and entry.is_dir()]
    return []


class SourceFinder:
    def __init__(self, binaries: list[str], roots: list[Path], functions: Iterable[FunctionId]):
        self._binaries, self._roots, self._functions = binaries, roots, list(functions)
        # A page or an export asks for hundreds of files, and each looks in the same folders.
        self._matching = cache(_matching)
        self._folders_in = cache(_folders_in)

    @cached_property
    def _projects(self) -> list[Path]:
        """The folders that may be the project's: above a program's _build, and from here up."""
        built = [each.rpartition("/_build/")[0] for each in self._binaries if "/_build/" in each]
        here = Path(os.path.realpath("."))
        return list(dict.fromkeys([*(Path(_on_disk(each)) for each in built), here, *here.parents]))

    def _in_project(self, file: str) -> Iterator[str]:
        """These are not Paths, which take longer to make than to look for."""
        if os.path.isabs(file):
            yield file
        if folder := _DUNE_FOLDER.match(file):
            yield os.path.join(
                folder[0].rpartition("_build/")[0] or "/workspace_root", file[folder.end() :]
            )
        relative = file[folder.end() :] if folder else file
        for project in () if os.path.isabs(relative) else self._projects:
            yield os.path.join(project, relative)
            yield os.path.join(project, "_build/default", relative)  # if generated, as a parser is
        parts = [part for part in file.split("/") if part not in ("", ".", "..")]
        for n in range(len(parts)):
            yield from (os.path.join(root, *parts[n:]) for root in self._roots)

    @cached_property
    def _by_file(self) -> dict[str | None, dict[str, list[str]]]:
        """The names of each file's functions, by their outermost module."""
        return {
            file: grouped((each.name for each in functions), lambda name: name.partition(".")[0])
            for file, functions in grouped(self._functions, lambda each: each.file).items()
        }

    def _own(self, file: str, module: str | None = None) -> Path | None:
        """Dune names a package's src/error.ml just as it would the project's own."""
        path = next(map(Path, filter(os.path.isfile, self._in_project(_on_disk(file)))), None)
        if not path:
            return None
        modules = self._by_file.get(file, {})
        if not (modules and file.endswith(".ml")) or str(path) == _on_disk(file):
            return path
        wanted = [modules.get(module, [])] if module else modules.values()
        return path if any(_defines(path, names) for names in wanted) else None

    def is_users(self, file: str, module: str) -> bool:
        path = self._own(file, module)
        return path is not None and not _INSTALLED.search(str(path))

    def _switches(self, file: str) -> list[str]:
        """Of opam: the one that built the file, the environment's, and the project's own."""
        builder = _SWITCH.match(file)
        named = [builder[1] if builder else "", os.environ.get("OPAM_SWITCH_PREFIX", "")]
        return [*filter(None, named), *(str(project / "_opam") for project in self._projects)]

    def _package_folders(self, libraries: list[str], module: str) -> Iterator[list[str]]:
        """Lists of folders that may have the module's source, from the likeliest."""
        package = module.partition("_")[0]
        if module.startswith(("stdlib", "camlinternal")):
            yield from ([f"{library}/ocaml" for library in libraries], libraries)
            return
        yield [f"{library}/{package}" for library in libraries]
        entries = (entry for library in libraries for entry in self._folders_in(library))
        yield (alike := [entry.path for entry in entries if entry.name.startswith(package)])
        yield [entry.path for folder in alike for entry in self._folders_in(folder)]

    def _installed(self, file: str) -> Path | None:
        """A package installs its sources in one folder, and its modules start with its name."""
        module, name = next(iter(self._by_file.get(file, ())), "").lower(), base_name(file)
        if not (module.isidentifier() and module[0].isalpha()):
            return None
        switches = [f"{glob.escape(switch)}/lib" for switch in self._switches(file)]
        for pattern in *switches, *_SYSTEM_LIBRARIES:
            for folders in self._package_folders(self._matching(pattern), module):
                found = [each for each in folders if os.path.lexists(f"{each}/{name}")]
                if len(found) == 1:
                    return Path(found[0], name)
        return None

    def path_of(self, file: str) -> Path | None:
        return self._own(file) or self._installed(file)
