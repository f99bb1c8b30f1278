# shellcheck shell=bash
# Shared by ./dev and the scripts beside this one. Progress goes to stderr, so that stdout holds only results.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=${SWARD_JOBS:-$(nproc)}

say() { printf '== %s\n' "$*" >&2; }

fail() {
    printf 'dev: %s\n' "$*" >&2
    exit 2
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

# first_of PROGRAM...: prints the first that is on PATH.
first_of() {
    local program
    for program in "$@"; do
        command -v "$program" && return
    done
    fail "none of these programs is installed: $*"
}

clang_cxx() { first_of clang++-19 clang++-18 clang++; }

# configure PRESET [CMAKE_ARGUMENT...]
configure() {
    local werror=OFF linker=
    [[ -z ${CI:-} ]] || werror=ON
    if command -v mold >/dev/null; then linker=-fuse-ld=mold; fi
    quietly cmake -S "$root" -DSWARD_WERROR=$werror -DCMAKE_EXE_LINKER_FLAGS="$linker" --preset "$@"
}

# configure_release [CMAKE_ARGUMENT...]: what a command turns on stays on, and nothing else needs its packages.
configure_release() {
    local defaults=()
    [[ -f $root/build/CMakeCache.txt ]] || defaults=(-DSWARD_TESTS=OFF -DSWARD_BENCHMARKS=OFF)
    configure release "${defaults[@]}" "$@"
}

# compile DIRECTORY [TARGET...]
compile() {
    local directory=$1
    shift
    cmake --build "$directory" --parallel "$jobs" --target "${@:-all}" >&2
}

# generate_sources DIRECTORY: makes the GL loader and the embedded shaders, and compiles nothing.
generate_sources() {
    local targets
    mapfile -t targets < <(ninja -C "$1" -t targets rule CUSTOM_COMMAND | grep -E '^[^/].*\.(h|inc)$')
    quietly compile "$1" "${targets[@]}"
}

# run_tests DIRECTORY [CTEST_ARGUMENT...]
run_tests() { ctest --test-dir "$1" --parallel "$jobs" --output-on-failure --no-tests=error --timeout 600 "${@:2}"; }

# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"
