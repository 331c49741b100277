# shellcheck shell=bash
# What assay needs from Debian 12 or 13. Of the names in "a|b", the first that the system offers is taken.
# shellcheck disable=SC2034  # The scripts that source this use the lists.

build_packages=(g++ cmake ninja-build 'libboost1.81-dev|libboost-dev' 'libboost-json1.81-dev|libboost-json-dev'
    librange-v3-dev libcli11-dev libzip-dev zlib1g-dev libisal-dev libpugixml-dev libxlsxwriter-dev
    libyaml-cpp-dev libstb-dev libprotozero-dev)
test_packages=("${build_packages[@]}" doctest-dev libgtest-dev 'libcatch2-dev|catch2' 'clang-16|clang' meson pkgconf git
    dpkg-dev file python3 python3-numpy python3-openpyxl python3-yaml python3-dev python3-venv libxml2-utils openmpi-bin
    parallel chromium time cmark-gfm locales libeigen3-dev libxtensor-dev libdlpack-dev zsh fish)
sanitizer_packages=('clang-16|clang' 'libclang-rt-16-dev|libclang-rt-dev' 'llvm-16|llvm')
lint_packages=(clang-format-16 clang-tidy-16 flake8 mypy)  # Other versions would format and warn otherwise.
cross_packages=(g++-aarch64-linux-gnu qemu-user g++-mingw-w64-x86-64-posix doctest-dev python3)

clang_compiler() { command -v clang++-16 || echo clang++; }

# Prints the name to install for each of the packages that is missing.
missing_packages() {
    local choices name
    for choices in "$@"; do
        for name in ${choices//|/ }; do
            if dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null | grep -qx installed; then continue 2; fi
            if [[ $choices == *\|* && $(LC_ALL=C apt-cache policy "$name") == *'Candidate: '[0-9]* ]]; then break; fi
        done
        echo "$name"
    done
}

# Installs those of the named packages that are missing, and says which. It never removes one.
install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here. Going on as if the equivalents of these were installed: $*"
        return
    fi
    local missing as_root=()
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Some packages are missing. Updating the package lists."
    "${as_root[@]}" apt-get update -qq || echo "The package lists could not be updated; trying the old ones." >&2
    mapfile -t missing < <(missing_packages "$@")
    echo "Installing missing packages: ${missing[*]}"
    if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove \
        "${missing[@]}" >/dev/null; then
        echo "The packages were not installed. If apt wants to remove some (Boost 1.74 conflicts with 1.81)," \
            "decide for yourself with: apt-get install ${missing[*]}" >&2
        return 1
    fi
}
