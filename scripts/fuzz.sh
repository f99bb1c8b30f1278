#!/usr/bin/env bash
# Runs the named fuzzers, or all, for so many seconds each. Corpora and findings stay in build-fuzz/.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

seconds=${1:-60}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "'$seconds' is not a number of seconds"
names=("${@:2}")

need core io clang
configure fuzz -DCMAKE_CXX_COMPILER="$(clang_cxx)"
compile "$root/build-fuzz"
cd "$root/build-fuzz"
mkdir -p corpus findings
bin/fuzz_seeds corpus

((${#names[@]})) || mapfile -t names < <(ls corpus)
for name in "${names[@]}"; do
    [[ -x bin/fuzz_$name ]] || fail "no fuzzer is called '$name'; there are: $(cd corpus && echo *)"
    say "$name"
    "bin/fuzz_$name" "corpus/$name" -max_total_time="$seconds" -timeout=10 -artifact_prefix="findings/$name-" \
        -verbosity=0 -print_funcs=0 -print_final_stats=1
done
