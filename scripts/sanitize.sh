#!/usr/bin/env bash
# Runs every test under AddressSanitizer and UBSan, and the tests of threads under ThreadSanitizer.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# Built with clang, which gives the code a second compiler's warnings as well.
configure_with_clang() { configure "$1" -DCMAKE_CXX_COMPILER="$(clang_cxx)"; }

asan() {
    need_product test clang vulkan vulkan-test
    configure_with_clang asan
    compile "$root/build-asan"
    export UBSAN_OPTIONS=print_stacktrace=1
    run_tests "$root/build-asan" --exclude-regex '[Vv]ulkan' "$@"
    # The Vulkan loader unloads drivers before their leaks can be told from ours. Its validation finds leaked objects.
    (($#)) || ASAN_OPTIONS=detect_leaks=0 run_tests "$root/build-asan" --tests-regex '[Vv]ulkan'
}

tsan() {
    need_product test clang
    configure_with_clang tsan
    compile "$root/build-tsan" asio_tests gpu_thread_tests
    TSAN_OPTIONS=halt_on_error=1 run_tests "$root/build-tsan" --label-regex 'asio_tests|gpu_thread_tests' "$@"
}

case ${1:-} in
asan | tsan) "$@" ;;
'') asan "$@"; tsan "$@" ;;
*) fail "no sanitizer build is called '$1'; there are asan and tsan" ;;
esac
