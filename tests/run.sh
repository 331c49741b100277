#!/bin/bash
# Installs what is missing on Debian 12 or 13, builds everything and runs the tests. Arguments go to CMake, as in
# `tests/run.sh -DASSAY_WERROR=ON`. BUILD_DIR replaces the folder build/, and JOBS the number of cores.
set -euo pipefail
cd "$(dirname "$0")/.."
source tests/tools/debian_packages.sh
build=${BUILD_DIR:-build}
jobs=${JOBS:-$(nproc)}

install_missing "${test_packages[@]}"
CMAKE_GENERATOR=Ninja cmake -S . -B "$build" -DCMAKE_BUILD_TYPE=Release -DASSAY_BUILD_TESTS=ON \
    -DASSAY_REQUIRE_COMPONENTS=ON --log-level=WARNING "$@"
cmake --build "$build" --parallel "$jobs"
ctest --test-dir "$build" --parallel "$jobs" --output-on-failure --no-tests=error

# ctest counts whole suites, so it does not show the cases that they skipped.
if skipped=$(grep -a -F '... skipped' "$build/Testing/Temporary/LastTest.log"); then
    printf '\nCases skipped for lack of real data, of an optional tool, or of ASSAY_THOROUGH=1:\n%s\n' "$skipped"
fi
