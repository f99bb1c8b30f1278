#!/usr/bin/env bash
# Checks the format of, and runs clang-tidy on, the given C++ files or all of them. On all, it also checks the
# scripts, the docs and the includes. --fix reformats instead.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

fix=false
if [[ ${1:-} == --fix ]]; then
    fix=true
    shift
fi
need_product test bench osg lint clang vulkan

files=()
if (($#)); then
    for file in "$@"; do
        [[ -f $file ]] || fail "no such file: $file"
        files+=("$(realpath "$file")")
    done
else
    mapfile -t files < <(find "$root"/{lib,backends,viewer,tests,examples} -regex '.*\.[ch]\(pp\)?' -not -path '*/build/*')
fi
cd "$root"

clang_format=$(first_of clang-format-19 clang-format-18 clang-format)
if $fix; then
    exec "$clang_format" -i "${files[@]}"
fi
say "clang-format on ${#files[@]} files"
"$clang_format" --dry-run -Werror "${files[@]}"

if (($# == 0)); then
    say "shellcheck"
    shellcheck --external-sources dev .ci/run scripts/*.sh
    say "mypy"
    quietly mypy --strict --ignore-missing-imports --cache-dir /dev/null scripts/*.py
    say "The code and the links in the docs"
    python3 scripts/check_docs.py
fi

# Most of clang-tidy's time goes on headers, so the whole tree is checked a folder at a time, five times as fast.
if (($#)); then
    build="build-lint"
    configure lint
else
    build="build-lint-units"
    configure lint -B $build -DCMAKE_UNITY_BUILD=ON
fi
generate_sources $build
sed -i 's/ -fno-gnu-unique//' $build/compile_commands.json  # Clang refuses it.
mapfile -t units < <(sed -n 's/^ *"file": "\(.*\.c[px][px]\)",\?$/\1/p' $build/compile_commands.json | sort -u)
covered=$(printf '#include "%s"\n' "${units[@]}" && find $build -path '*/Unity/*.cxx' -exec cat {} +)

sources=()
for file in "${files[@]}"; do
    [[ $file == *.cpp ]] || continue
    grep -qxF "#include \"$file\"" <<<"$covered" || fail "no target builds $file"
    sources+=("$file")
done
((${#sources[@]})) || exit 0
(($# == 0)) || units=("${sources[@]}")

if (($# == 0)); then
    say "Each source by itself"
    python3 scripts/check_includes.py $build "$(clang_cxx)" "$jobs"
fi

say "clang-tidy on ${#sources[@]} sources and the headers that they include"
clang_tidy=$(first_of clang-tidy-22 clang-tidy-19 clang-tidy-18 clang-tidy)
export -f quietly
# The flags are g++'s, which does check for deprecations. Clang finds one inside libstdc++'s own std::stable_partition.
printf '%s\0' "${units[@]}" |
    xargs -0 -n1 -P"$jobs" bash -c 'quietly "$@"' _ "$clang_tidy" -p $build --quiet --config-file=.clang-tidy \
        --checks=-bugprone-suspicious-include --extra-arg=-Wno-unknown-warning-option \
        --extra-arg=-Wno-ignored-optimization-argument --extra-arg=-Wno-deprecated-declarations
say "lint is clean"
