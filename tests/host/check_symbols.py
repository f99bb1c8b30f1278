#!/usr/bin/env python3
"""Fails if a static library defines a symbol that a host's own copy of some third party's code could define too."""

import re
import subprocess
import sys

# Ours, the toolchain's, and OpenEXR's, whose namespaces hold the version of the library that the host has to link.
SAFE_NAMESPACE = re.compile(r"(asio_)?sward\w*|std|__gnu_cxx|__cxxabiv1|__pstl|(Imf|Imath|Iex)_\d+_\d+|const")
# C's names, and those that nm fails to demangle.
SAFE_PLAIN_NAME = re.compile(
    r"(asio_)?sward_|operator (new|delete)|__|DW\.ref\.|typeinfo (name )?for |_ZN[KOR]*(St|5sward)"
)
OUTERMOST_NAMESPACE = re.compile(r"(?<![:\w])(\w+)::")


def is_foreign(symbol: str) -> bool:
    namespaces = OUTERMOST_NAMESPACE.findall(symbol)
    if namespaces:
        return not all(SAFE_NAMESPACE.fullmatch(namespace) for namespace in namespaces)
    return not SAFE_PLAIN_NAME.match(symbol)


def symbols_of(nm: str, library: str) -> set[str]:
    command = [nm, "--defined-only", "--extern-only", "--demangle", library]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return set(re.findall(r"^[0-9a-f]+ \w (.+)$", listing, re.MULTILINE))


def main(nm: str, libraries: list[str]) -> int:
    assert is_foreign("boost::asio::post<sward::Task>()") and is_foreign("stbi_load")
    assert is_foreign("std::vector<glm::vec3>::clear()") and not is_foreign("std::vector<sward_glm::vec3>::clear()")
    faults = 0
    for library in libraries:
        symbols = symbols_of(nm, library)
        foreign = sorted(filter(is_foreign, symbols))
        print(f"{library}: {len(foreign)} of {len(symbols)} symbols may meet a host's")
        for symbol in foreign[:10]:
            print("   ", symbol[:200])
        faults += bool(foreign) or not symbols
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
