#!/usr/bin/env bash
# Runs the named fuzzers, or all, for so many seconds each and one to a job. Corpora, logs and findings stay in
# build-fuzz/.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

seconds=${1:-60}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "'$seconds' is not a number of seconds"
names=("${@:2}")

need core io clang
configure fuzz -DCMAKE_CXX_COMPILER="$(clang_cxx)"
compile "$root/build-fuzz"
cd "$root/build-fuzz"
mkdir -p corpus findings logs
bin/fuzz_seeds corpus

((${#names[@]})) || mapfile -t names < <(ls corpus)
for name in "${names[@]}"; do
    [[ -x bin/fuzz_$name ]] || fail "no fuzzer is called '$name'; there are: $(cd corpus && echo *)"
done

# A finding ends its own fuzzer, and no other.
fuzz() {
    local name=$1 log=logs/$1.txt
    if UBSAN_OPTIONS=print_stacktrace=1 "bin/fuzz_$name" "corpus/$name" -max_total_time="$seconds" -timeout=10 \
        -artifact_prefix="findings/$name-" -verbosity=0 -print_funcs=0 -print_final_stats=1 >"$log" 2>&1; then
        echo "$name: nothing in $(sed -n 's/^stat::number_of_executed_units: *//p' "$log") inputs"
    else
        tail -n 60 "$log" >&2
        echo "$name: FAILED; see build-fuzz/$log"
        return 1
    fi
}

say "${#names[@]} fuzzers for $seconds s each, $jobs at a time"
export seconds
export -f fuzz
# shellcheck disable=SC2016  # The inner shell expands it.
printf '%s\n' "${names[@]}" | xargs -n1 -P"$jobs" bash -c 'fuzz "$1"' _ || exit 1
