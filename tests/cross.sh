#!/bin/bash
# The core on other platforms: its tests on aarch64 under qemu-user, and a build for Windows with mingw-w64, which is
# not run. Too slow for CI. Arguments choose the suites; BUILD_DIR replaces the folder build/.
set -euo pipefail
cd "$(dirname "$0")/.."
source tests/tools/debian_packages.sh
build=${BUILD_DIR:-build}/cross
strict=(-std=c++20 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
(($#)) || set -- core tensor testing

install_missing "${cross_packages[@]}"
mkdir -p "$build"

echo "Windows: the core single header, and a program that uses its files and writers"
windows=(x86_64-w64-mingw32-g++-posix "${strict[@]}" -static)
"${windows[@]}" -Isingle_include -include windows.h -c tests/embedding/programs/core_user.cpp -o "$build/core_user.obj"
"${windows[@]}" -Iinclude examples/gemm_profiler.cpp "$build/core_user.obj" -o "$build/gemm_profiler.exe"

arm=(aarch64-linux-gnu-g++ "${strict[@]}" -Iinclude -Itests -DASSAY_REAL_DATA="\"$PWD/../shared/data\"")
"${arm[@]}" -c tests/support/main.cpp -o "$build/main.o"
for suite in "$@"; do
    echo "aarch64: $suite"
    python3 -B tests/tools/core_tests.py "$suite" >"$build/$suite.cpp"
    "${arm[@]}" -static "$build/$suite.cpp" "$build/main.o" -o "$build/$suite"
    qemu-aarch64 "$build/$suite"
done
