# shellcheck shell=bash
# The Debian and Ubuntu packages that each job needs. "a|b" takes whichever is installed, or else the first on offer.

packages_of() {
    case $1 in
    core) echo g++ binutils cmake ninja-build pkg-config libglm-dev libhwy-dev ;;
    asio) echo libboost-dev ;;
    gl) echo python3 python3-glad ;;
    vulkan) echo libvulkan-dev glslang-dev glslang-tools spirv-tools libspirv-cross-c-shared-dev ;;
    vulkan-test) echo vulkan-validationlayers spirv-cross ;;
    io) echo libgeotiff-dev libproj-dev libfast-float-dev \
        libtomlplusplus-dev zlib1g-dev libpng-dev libjpeg-dev libtiff-dev libopenexr-dev libwebp-dev \
        libdraco-dev libmeshoptimizer-dev nlohmann-json3-dev ;;
    viewer) echo libglfw3-dev libegl-dev libgl-dev libopengl-dev libimgui-dev libspdlog-dev libcli11-dev \
        libstb-dev fonts-dejavu-core ;;
    drivers) echo libegl-mesa0 libglx-mesa0 libgl1-mesa-dri ;;
    test) echo libgtest-dev libgmock-dev librapidcheck-dev libtinygltf-dev \
        xvfb xauth xdotool x11-xkb-utils mold libx11-dev libvulkan1 mesa-vulkan-drivers ;;
    gdal) echo python3-gdal python3-numpy ;;
    bench) echo libbenchmark-dev ;;
    osg) echo libopenscenegraph-dev ;;
    # clang-tidy 22 leaves system headers alone, which makes it three times as fast as 19.
    lint) echo 'clang-format-19|clang-format-18' 'clang-tidy-22|clang-tidy-19|clang-tidy-18' git shellcheck mypy ;;
    # Without LLVM's symbolizer a sanitizer's report has only addresses.
    clang) echo 'clang-19|clang-18' 'libclang-rt-19-dev|libclang-rt-18-dev' 'llvm-19|llvm-18' ;;
    libc++) echo 'libc++-16-dev|libc++-18-dev' 'libc++abi-16-dev|libc++abi-18-dev' libx11-dev ;;
    package) echo dpkg-dev file git ;;
    importers) echo blender python3-numpy ;;
    mono) echo mono-mcs mono-runtime ;;
    npm) echo npm ;;
    aarch64) echo g++-aarch64-linux-gnu qemu-user ;;
    windows) echo g++-mingw-w64-x86-64-posix wine wine64 ;;
    *) fail "no package group is called '$1'" ;;
    esac
}

is_installed() {
    local name
    for name in ${1//|/ }; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null) == installed* ]] && return
    done
    return 1
}

first_on_offer() {
    local name
    for name in ${1//|/ }; do
        if [[ $(LC_ALL=C apt-cache policy "$name") =~ Candidate:\ [0-9] ]]; then
            echo "$name"
            return
        fi
    done
    fail "this system offers no package ${1//|/ or }. Sward needs Debian 12, Ubuntu 24.04 or later."
}

# need GROUP...: installs whatever is missing from those groups.
need() {
    [[ -z ${SWARD_NO_INSTALL:-} ]] || return 0
    if ! command -v apt-get >/dev/null; then
        say "This is not Debian or Ubuntu, so nothing is installed; scripts/packages.sh lists what is needed."
        return
    fi
    local group choices choice missing=() names=() as_root=()
    for group in "$@"; do
        choices=$(packages_of "$group")
        for choice in $choices; do
            is_installed "$choice" || missing+=("$choice")
        done
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "there is no sudo. As root, run: apt-get install ${missing[*]%%|*}"
        as_root=(sudo)
    fi
    # One broken third-party source fails the update, yet leaves the distribution's own lists usable.
    "${as_root[@]}" apt-get update -qq >&2 || say "Some package lists could not be updated; going on."
    for choice in "${missing[@]}"; do
        choice=$(first_on_offer "$choice")
        names+=("$choice")
    done
    say "Installing ${names[*]}"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${names[@]}" >&2
}

need_product() { need core asio gl io viewer drivers "$@"; }
