# shellcheck shell=bash
# What assay needs from Debian 12. Sourced by examples/quickstart.sh, tests/run.sh and .ci/run.

build_packages=(g++ cmake ninja-build libboost1.81-dev libboost-json1.81-dev libboost-regex1.81-dev librange-v3-dev
    libcli11-dev libzip-dev zlib1g-dev libpugixml-dev libxlsxwriter-dev libyaml-cpp-dev libstb-dev libprotozero-dev
    libdeflate-dev)
test_packages=("${build_packages[@]}" doctest-dev libgtest-dev catch2 clang-16 meson pkgconf git dpkg-dev file
    python3 python3-numpy python3-openpyxl libxml2-utils openmpi-bin parallel chromium time cmark-gfm locales
    libeigen3-dev libxtensor-dev libdlpack-dev python3-dev python3-venv)
sanitizer_packages=(clang-16 libclang-rt-16-dev llvm-16)
lint_packages=(clang-format-16 clang-tidy-16 flake8 mypy)
cross_packages=(g++-aarch64-linux-gnu qemu-user g++-mingw-w64-x86-64-posix doctest-dev python3)

# Installs those of the named packages that are missing, and says which. It never removes one.
install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here. Going on as if the equivalents of these were installed: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing missing packages: ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq || echo "The package lists could not be updated; trying the old ones." >&2
    if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove \
        "${missing[@]}" >/dev/null; then
        echo "The packages were not installed. If apt wants to remove some (Boost 1.74 conflicts with 1.81)," \
            "decide for yourself with: apt-get install ${missing[*]}" >&2
        return 1
    fi
}
