#!/bin/bash
# Builds and tests assay with conda-forge's newest compilers and libraries, with warnings as errors:
# `tests/conda/run.sh [g++] [clang++]`. BUILD_DIR replaces the folder build/, and JOBS the number of cores.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(realpath -m "${BUILD_DIR:-build}/conda")
jobs=${JOBS:-$(nproc)}
(($#)) || set -- g++ clang++

[[ -d $work/env ]] || micromamba create --yes --quiet --prefix "$work/env" --file tests/conda/environment.yml
export PATH=$work/env/bin:$PATH

for compiler in "$@"; do
    # The components are named, or CMake would take the system's libraries for those that the environment lacks.
    cmake -S . -B "$work/$compiler" -G Ninja -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_PREFIX_PATH="$work/env" \
        -DASSAY_COMPONENTS='core;assay;json;zip;yaml' -DASSAY_REQUIRE_COMPONENTS=ON -DASSAY_BUILD_TESTS=ON \
        -DASSAY_WERROR=ON -DASSAY_PYTHON="$work/env/bin/python" -DASSAY_CLANG=clang++ --log-level=WARNING
    cmake --build "$work/$compiler" --parallel "$jobs"
    # The other embedding tests, and the Python package's, need every component.
    ctest --test-dir "$work/$compiler" --parallel "$jobs" --output-on-failure --no-tests=error \
        --tests-regex '^(unit|cli|compatibility|structure|example)\.|^embedding\.frameworks$'
done
