#!/usr/bin/env python3
"""Checks that every source of a unity build would also compile by itself, so that a missing #include is found.

Usage: check_includes.py BUILD_FOLDER CLANG JOBS. The build is configured, and its generated headers are made.

Parsing the same headers again for each source would take longer than the build. So clang reads each unit once, with
every file as a submodule that sees only what it includes itself. The sources of a unit that fails are then compiled one
at a time, which has the last word and gives the usual message.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("lib", "backends", "viewer", "tests", "examples")
# These are read once for all units. Any other third party's header is read again for each includer.
SHARED_HEADERS = re.compile(r"^#include <(gtest/gtest\.h|gmock/gmock\.h|meshoptimizer\.h)>", re.MULTILINE)
STANDARD_HEADERS = re.compile(r"^#include <((?!cassert)[a-z_]+)>", re.MULTILINE)
# These have `#pragma once`, which would hide a header from its second includer, so copies with guards stand in for them.
READ_ONCE = ("glm", "nlohmann", "Imath", "OpenEXR", "imgui")
MODULE_FLAGS = ["-fmodules", "-fno-implicit-modules", "-fno-implicit-module-maps", "-Xclang",
                "-fmodules-local-submodule-visibility"]


@dataclass
class Unit:
    flags: list[str]
    sources: list[Path]


def units_of(build: Path) -> list[Unit]:
    """A source that several targets build is checked with the first."""
    units, seen = [], set()
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        names = re.findall(r'#include "(.*)"', file.read_text()) if file.suffix == ".cxx" else [str(file)]
        sources = [Path(name).resolve() for name in names if name.endswith(".cpp")]
        sources = [source for source in sources if source not in seen]
        seen.update(sources)
        flags = re.findall(r"(?<=\0)(?:-[ID][^\0]+|-isystem\0[^\0]+)", "\0".join(shlex.split(entry["command"])))
        if sources:
            units.append(Unit("\0".join(flags).split("\0"), sources))
    return units


def module_map(name: str, headers: Iterable[object]) -> str:
    lines = (f'module m{n} {{ header "{header}" export * }}\n' for n, header in enumerate(headers))
    return f"module {name} {{\n{''.join(lines)}}}\n"


def unnamed_namespaces(source: Path) -> Iterable[str]:
    """Only the first opening of one makes its names visible, so the unit has to open each outside all submodules."""
    names: list[str] = []
    for closing, name in re.findall(r"^(\}  // )?namespace ?([\w:]*)(?: ?\{)?$", source.read_text(), re.MULTILINE):
        if not closing and not name and all(names):
            yield "".join(f"namespace {outer} {{ " for outer in names) + "namespace {" + "}" * (len(names) + 1) + "\n"
        names = names[:-1] if closing else [*names, name]


def copy_with_guards(folder: Path, into: Path) -> Path:
    copy = into / folder.name
    shutil.copytree(folder, copy, dirs_exist_ok=True)
    for number, file in enumerate(copy.rglob("*.h*")):
        if b"#pragma once" in (text := file.read_bytes()):
            guard = f"#ifndef {folder.name}_{number}\n#define {folder.name}_{number}\n".encode()
            file.write_bytes(guard + text.replace(b"#pragma once", b"") + b"\n#endif\n")
    return copy


class Checker:
    def __init__(self, clang: str, work: Path):
        self.clang = [clang, "-std=c++20", "-w"]
        self.work = work
        work.mkdir(exist_ok=True)
        files = [file for folder in FOLDERS for file in (ROOT / folder).rglob("*.[ch]pp")]
        text = "".join(file.read_text() for file in files)
        others = self.paths_of({*STANDARD_HEADERS.findall(text), *SHARED_HEADERS.findall(text)})
        (work / "others.modulemap").write_text(module_map("others [system]", others))
        self.copies = {str(folder): str(copy_with_guards(folder, work / "guarded")) for folder in self.paths_of(READ_ONCE)}
        # Highway includes an -inl.hpp once for each instruction set.
        (work / "sward.modulemap").write_text(module_map("sward", (f for f in files if not f.stem.endswith("-inl"))))
        subprocess.run([*self.clang, *MODULE_FLAGS, "-fmodule-name=others", "-xc++", "-Xclang", "-emit-module", "-c",
                        work / "others.modulemap", "-o", work / "others.pcm"], check=True)

    def paths_of(self, headers: Iterable[str]) -> list[Path]:
        listing = subprocess.run([*self.clang, "-xc++", "-E", "-v", "-"], input="", capture_output=True, text=True,
                                 check=True).stderr
        folders = [Path(folder) for folder in re.findall(r"^ (/\S+)$", listing, re.MULTILINE)]
        return [next(folder / name for folder in folders if (folder / name).exists()) for name in sorted(headers)]

    def errors(self, file: Path, flags: list[str]) -> str:
        run = subprocess.run([*self.clang, "-fsyntax-only", *flags, file], capture_output=True, text=True, check=False)
        return "" if run.returncode == 0 else run.stderr or f"clang failed on {file}\n"

    def check(self, number: int, unit: Unit) -> str:
        file = self.work / f"{number}.cpp"
        file.write_text("".join([*{line for s in unit.sources for line in unnamed_namespaces(s)},
                                 *(f'#include "{source}"\n' for source in unit.sources)]))
        modules = [*MODULE_FLAGS, "-fmodule-name=sward", f"-fmodule-file={self.work}/others.pcm",
                   *(f"-fmodule-map-file={self.work}/{name}.modulemap" for name in ("others", "sward"))]
        flags = [*(self.copies.get(flag, flag) for flag in unit.flags), "-isystem", f"{self.work}/guarded"]
        if not self.errors(file, flags + modules):
            return ""
        return "".join(self.errors(source, unit.flags) for source in unit.sources)


def main() -> str | int:
    build, clang, jobs = Path(sys.argv[1]).resolve(), sys.argv[2], int(sys.argv[3])
    checker = Checker(clang, build / "includes")
    units = units_of(build)
    with ThreadPoolExecutor(jobs) as pool:
        return "".join(pool.map(checker.check, range(len(units)), units)) or 0


if __name__ == "__main__":
    sys.exit(main())
