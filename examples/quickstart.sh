#!/bin/bash
# From a fresh Debian 12 or 13 to a first result: installs what is missing, builds assay, runs a small network with
# sound kernels and with a faulty one, and has assay find the fault. BUILD_DIR replaces the folder build/.
set -euo pipefail
cd "$(dirname "$0")/.."
source tests/tools/debian_packages.sh
build=${BUILD_DIR:-build}

install_missing "${build_packages[@]}"
CMAKE_GENERATOR=Ninja cmake -S . -B "$build" -DCMAKE_BUILD_TYPE=Release --log-level=WARNING
cmake --build "$build" --parallel "${JOBS:-$(nproc)}" --target assay_cli example_faulty_network

runs=$build/quickstart
rm -rf "$runs"
"$build/bin/faulty_network" "$runs"

printf '\n$ %s\n' "$build/bin/assay compare $runs/faulty $runs/reference"
status=0
"$build/bin/assay" compare "$runs/faulty" "$runs/reference" || status=$?
if ((status != 1)); then
    echo "assay should have found the fault and ended with status 1, but it ended with $status." >&2
    exit 1
fi
printf '\nassay found the planted fault, and said so with exit status 1. Next: %s --help\n' "$build/bin/assay"
