#!/usr/bin/env python3
"""Checks that the docs' links lead somewhere, and that their code is still in the files that it was taken from.

A code block after the line `<!-- from PATH -->` must stand in that file, but for indentation and blank lines. A line
that is only `// ...` or `# ...` skips ahead. In the integration guides, all C++, CMake and GLSL must name its file.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GUIDES = {"building", "integration", "terrain", "threads", "drawing", "opengl", "glsl", "scenes"}
BLOCK = re.compile(r"^(?:<!-- from (\S+) -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
ELISION = re.compile(r"^\s*(?://|#) \.\.\.$", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)")


def stripped(code: str) -> str:
    return "".join(f"\n{line.strip()}" for line in code.splitlines() if line.strip()) + "\n"


def stands_in(code: str, source: str) -> bool:
    rest = stripped(source)
    for piece in ELISION.split(code):
        _, found, rest = rest.partition(stripped(piece))
        if not found:
            return False
        rest = "\n" + rest
    return True


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)$", BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def faults_of(page: Path) -> Iterator[str]:
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        path, language, code = block.groups()
        first_line = code.partition("\n")[0].strip()
        if not path:
            if page.stem in GUIDES and language in ("cpp", "cmake", "glsl"):
                yield f"this code names no file: {first_line}"
        elif not (ROOT / path).is_file() or not stands_in(code, (ROOT / path).read_text(encoding="utf-8")):
            yield f"this code is not in {path}: {first_line}"
    for path, anchor in LINK.findall(BLOCK.sub("", text)):
        target = page.parent / path if path else page
        if not target.exists():
            yield f"a link leads to {path}, which isn't there"
        elif anchor and target.suffix == ".md" and anchor not in anchors_of(target):
            yield f"{target.name} has no heading #{anchor}"


def main() -> str | int:
    pages = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*/*.md")])
    faults = [f"{page.relative_to(ROOT)}: {fault}" for page in pages for fault in faults_of(page)]
    return "\n".join(faults) or 0


if __name__ == "__main__":
    sys.exit(main())
