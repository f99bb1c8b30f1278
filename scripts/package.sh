#!/usr/bin/env bash
# Makes the packages, then uses Sward in each way that a host can, from outside the checkout.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_product package test vulkan
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/moved here"

# A host that wants only the core has none of these.
core_only=()
for package in Boost PkgConfig PNG TIFF OpenEXR glfw3 Python3 GTest; do
    core_only+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done

# build_host NAME SOURCE_DIRECTORY [CMAKE_ARGUMENT...]: builds a copy of the project in $work/NAME/build.
build_host() {
    [[ -d $work/$1 ]] || cp -r "$2" "$work/$1"
    quietly cmake -S "$work/$1" -B "$work/$1/build" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" "${@:3}"
    quietly compile "$work/$1/build"
}

use_installed() {
    if grep -rlF "$root" "$prefix" --include='*.cmake'; then fail "the installed package names the checkout"; fi
    build_host hello "$root/examples/hello" "${core_only[@]}"
    "$work/hello/build/hello"
    build_host c "$root/examples/c" "${core_only[@]}" -DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON
    "$work/c/build/hello_c"
    build_host glfw "$root/examples/glfw"
    quietly xvfb-run --auto-servernum "$work/glfw/build/sward_glfw" "$work/meadow.ppm" 160
    build_host compat "$root/tests/compat" -DCMAKE_UNITY_BUILD=ON -DCMAKE_CXX_FLAGS="-fno-exceptions -fno-rtti"
    quietly run_tests "$work/compat/build"
    # It includes the first host's header, whose copy lies beside its own.
    build_host compat2 "$root/tests/compat2" -DCMAKE_CXX_FLAGS="-fno-exceptions -fno-rtti"
    quietly run_tests "$work/compat2/build"
    check_c_exports
    (cd "$work" && quietly "$prefix/bin/sward" render --size 160x90 --set grass.quality=0 --out frame.png)
}

symbols() { nm --dynamic --demangle --format=just-symbols "$@" | sort -u; }

check_c_exports() {
    local exported unused
    exported=$(symbols --defined-only "$(find "$prefix" -name libsward_c.so)")
    diff <(grep -ohP '^SWARD_C .*?\Ksward_\w+(?=\()' "$prefix/include/sward/sward.h" | sort) - <<<"$exported" ||
        fail "libsward_c must export the functions of sward.h, and nothing else"
    unused=$(comm -23 - <(symbols "$work"/compat2/build/compat2_c_*) <<<"$exported")
    [[ -z $unused ]] || fail "no C host in tests/compat2 calls these functions:"$'\n'"$unused"
}

check_exports() {
    local libraries exported unused
    mapfile -t libraries < <(find "$prefix" -name 'libsward_*.so')
    exported=$(symbols --defined-only "${libraries[@]}")
    if grep -iE 'glad|sward_load_gl' <<<"$exported"; then fail "a library exports glad's symbols"; fi
    # A host calls no function that takes a private type, and reaches overrides through their table.
    unused=$(grep '^sward::.*(' <<<"$exported" | grep -vE '::(detail|Impl|Parts|State)\b|::(~|run\()|::own_tile' |
        comm -23 - <(symbols "$work/compat/build/compat" "$work"/compat2/build/compat2_*))
    [[ -z $unused ]] || fail "neither tests/compat nor tests/compat2 calls these public functions:"$'\n'"$unused"
}

static() {
    say "The .tar.gz and the .deb"
    configure_release
    compile "$root/build" sward sward_c
    rm -rf "$root/build/packages"
    quietly cpack --config "$root/build/CPackConfig.cmake"
    dpkg-deb --field "$root"/build/packages/*.deb Package Version Depends
    dpkg-deb --extract "$root"/build/packages/*.deb "$work/deb"
    "$work/deb/usr/bin/sward" --version

    say "The static package, unpacked elsewhere"
    mkdir "$prefix"
    tar -xzf "$root"/build/packages/*.tar.gz -C "$prefix" --strip-components=1
    use_installed
}

shared() {
    say "The shared package, installed and then moved"
    # Both kinds are made of the same objects, so switching build/ over and back only links.
    trap 'configure_release -DBUILD_SHARED_LIBS=OFF; quietly compile "$root/build" sward sward_c; rm -rf "$work"' EXIT
    configure_release -DBUILD_SHARED_LIBS=ON
    quietly compile "$root/build" sward sward_c
    quietly cmake --install "$root/build" --prefix "$work/installed"
    rm -rf "$prefix"
    mv "$work/installed" "$prefix"
    use_installed
    check_exports
}

fetched() {
    say "FetchContent from a git URL, a file at a time, in a host with -ffast-math and without exceptions or RTTI"
    # A repository of the working tree, so that what is checked is what was built, committed or not.
    local git=(git --git-dir="$work/sward.git" --work-tree="$root" -c user.name=dev -c user.email=dev@localhost)
    git init -q --bare --initial-branch=main "$work/sward.git"
    "${git[@]}" -C "$root" add --all
    "${git[@]}" commit -q --no-gpg-sign --no-verify -m "The working tree"
    build_host fetch "$root/tests/host/project" -DSWARD_URL="file://$work/sward.git" "${core_only[@]}" \
        -DCMAKE_CXX_FLAGS="-O0 -ffast-math -fno-exceptions -fno-rtti"
    quietly run_tests "$work/fetch/build"

    say "add_subdirectory with every backend"
    quietly cmake -S "$root/tests/host/project" -B "$work/nested" -G Ninja -DSWARD_{ASIO,GL,IO}=ON
    generate_sources "$work/nested"
}

(($#)) || set -- static shared fetched
for check in "$@"; do
    [[ $check =~ ^(static|shared|fetched)$ ]] || fail "no check is called '$check'; there are static, shared and fetched"
    "$check"
done
say "The packages are in build/packages"
