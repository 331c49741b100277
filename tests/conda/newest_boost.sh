#!/bin/bash
# Compiles all the code that includes Boost against conda-forge's newest. BUILD_DIR replaces the folder build/.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/tools/debian_packages.sh
boost=$(realpath -m "${BUILD_DIR:-build}/conda/boost")

[[ -d $boost ]] || micromamba create --yes --quiet --prefix "$boost" --channel conda-forge libboost-headers
grep -rl '#include <boost/' include | sed 's|include/\(.*\)|#include <\1>|' |
    "$(clang_compiler)" -std=c++20 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -DASSAY_SEPARATE_COMPILATION \
        -Iinclude -isystem "$boost/include" -fsyntax-only -x c++ -
echo "It compiles against Boost $(sed -n 's/^#define BOOST_LIB_VERSION "\(.*\)"/\1/p' "$boost/include/boost/version.hpp")."
