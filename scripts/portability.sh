#!/usr/bin/env bash
# Checks the pinned digests of placement version 1 with other compilers, CPUs, systems, drivers and libraries.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

work=$root/build-portability
checks=(gcc-O0 gcc-O3 clang-O0 clang-O3 libc++ clang-cl aarch64 windows windows-backends mono mesa conda-mesa
    conda-libraries)

# on_core FLAGS [CMAKE_ARGUMENT...]: builds the core inside a host that uses -ffast-math, and runs the golden program and hello.
on_core() {
    need core
    quietly cmake -S "$root/tests/host/project" -B "$work/$check" -G Ninja -DCMAKE_UNITY_BUILD=ON \
        -DCMAKE_CXX_FLAGS="$1 -ffast-math" "${@:2}"
    compile "$work/$check"
    quietly run_tests "$work/$check"
    grep 'worlds match' "$work/$check/Testing/Temporary/LastTest.log"
}

# on_windows FLAGS [CMAKE_ARGUMENT...]: the same with MinGW, under Wine.
on_windows() {
    need windows
    mkdir -p "$work"
    # Without winedbg, a crash ends the program and doesn't wait for a click.
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
    quietly wine wineboot --init
    wineserver --wait
    on_core "$@" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
        -DCMAKE_{C_COMPILER=x86_64-w64-mingw32-gcc-posix,CXX_COMPILER=x86_64-w64-mingw32-g++-posix} \
        -DCMAKE_EXE_LINKER_FLAGS=-static -DCMAKE_CROSSCOMPILING_EMULATOR=wine
}

# The oldest libc++ that is installed, whichever clang it came with.
libcxx_folder() {
    local found=(/usr/lib/llvm-*/include/c++/v1)
    echo "${found[0]%/include/*}"
}

# conda_environment PACKAGE...: sets $environment to a folder that holds them.
conda_environment() {
    command -v micromamba >/dev/null || fail "$check needs micromamba on PATH"
    environment=$work/$check-environment
    [[ -d $environment/conda-meta ]] || quietly micromamba create -y -p "$environment" -c conda-forge "$@"
}

build_gl_tests() {
    need_product test
    configure_release -DSWARD_TESTS=ON
    compile "$root/build" gl_scatter_tests gl_tests
}

# run_gl_tests [NAME=VALUE...]
run_gl_tests() {
    local program
    for program in gl_scatter_tests gl_tests; do
        env CI=true LIBGL_ALWAYS_SOFTWARE=1 "$@" "$root/build/bin/$program" --gtest_brief=1
    done
}

run_check() {
    case $check in
    gcc-O? | clang-O?)
        local flags=-O0 compiler=g++
        # The CPU's own instructions let the compiler fuse multiplies and adds, if anything allows it.
        [[ $check == *O0 ]] || flags="-O3 -march=native -DHWY_COMPILE_ALL_ATTAINABLE"
        if [[ $check == clang* ]]; then
            need clang
            compiler=$(clang_cxx)
        fi
        on_core "$flags" -DCMAKE_CXX_COMPILER="$compiler"
        ;;
    libc++)
        need clang libc++ asio gl io
        # io is only compiled: OpenEXR and its other libraries are built on libstdc++.
        on_core "-O0 -nostdinc++ -isystem $(libcxx_folder)/include/c++/v1" -DCMAKE_CXX_COMPILER="$(clang_cxx)" \
            -DCMAKE_C_COMPILER="$(clang_cxx | sed 's/clang++/clang/')" \
            -DCMAKE_EXE_LINKER_FLAGS="-stdlib=libc++ -L$(libcxx_folder)/lib" -DSWARD_{ASIO,GL,IO}=ON
        ;;
    clang-cl)
        need clang
        quietly cmake -S "$root/tests/host/clang_cl" -B "$work/$check" -G Ninja -DCOMPILER="$(command -v "$(clang_cxx)")"
        compile "$work/$check"
        ;;
    aarch64)
        need aarch64
        on_core "-O2 -march=armv8-a+crypto" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
            -DCMAKE_{C_COMPILER=aarch64-linux-gnu-gcc,CXX_COMPILER=aarch64-linux-gnu-g++} \
            -DCMAKE_EXE_LINKER_FLAGS=-static -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64
        ;;
    windows) on_windows "-O2 -march=haswell -maes" ;;
    windows-backends)
        need asio gl
        on_windows "-O0 -Wa,-mbig-obj" -DSWARD_{ASIO,GL}=ON
        ;;
    mono)
        need_product mono
        configure_release
        compile "$root/build" sward_c
        mkdir -p "$work"
        mcs -warnaserror -out:"$work/digest.exe" "$root/tests/portability/digest.cs"
        LD_LIBRARY_PATH=$root/build/backends/c mono "$work/digest.exe" "$root/tests/compat/format1/imported.toml"
        ;;
    mesa)
        build_gl_tests
        run_gl_tests
        ;;
    conda-mesa)
        build_gl_tests
        conda_environment mesalib libegl
        run_gl_tests LD_LIBRARY_PATH="$environment/lib" \
            __EGL_VENDOR_LIBRARY_FILENAMES="$environment/share/glvnd/egl_vendor.d/50_mesa.json"
        ;;
    conda-libraries)
        need_product test
        conda_environment libboost-devel glfw libhwy imgui
        # Only these four are taken from the environment: it also holds its own copies of much else.
        local view=$work/$check-view
        mkdir -p "$view"/{include,lib/cmake}
        ln -sf "$environment"/include/{boost,GLFW,hwy,imconfig.h,imgui*} "$view/include"
        ln -sf "$environment"/lib/lib{glfw,hwy,imgui}*.so* "$view/lib"
        # That ImGui is linked to its SDL and Vulkan backends too.
        ln -sf "$environment"/lib/lib{SDL,vulkan,iconv}*.so* "$view/lib"
        cp -r "$environment"/lib/cmake/{Boost*,boost_headers*,glfw3,hwy} "$view/lib/cmake"
        configure release -B "$work/$check" -DCMAKE_PREFIX_PATH="$view" -DSWARD_BENCHMARKS=OFF \
            -DCMAKE_CXX_FLAGS_RELEASE=-O1 -DSWARD_OPTIMISE_ONLY="sward_core;sward_viewer_procedural" \
            -DCMAKE_BUILD_RPATH="$view/lib"
        compile "$work/$check"
        CI=true run_tests "$work/$check"
        ;;
    esac
}

if [[ ${1:-} == --list ]]; then
    printf '%s\n' "${checks[@]}"
    exit
fi
(($#)) || set -- "${checks[@]}"
for check in "$@"; do
    [[ " ${checks[*]} " == *" $check "* ]] || fail "no check is called '$check'; there are: ${checks[*]}"
done
for check in "$@"; do
    say "$check"
    run_check
done
say "The same grass on: $*"
