#!/bin/bash
# Runs fuzz targets under libFuzzer, ASan and UBSan: `tests/fuzz/run.sh [TARGET]...`, all of them by default.
# FUZZ_SECONDS replaces the 600 s that each gets. What libFuzzer learns and finds is kept in build/fuzz/TARGET/.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/tools/debian_packages.sh
install_missing "${build_packages[@]}" "${sanitizer_packages[@]}"
build=${BUILD_DIR:-build}/fuzz
(($#)) || set -- tests/fuzz/corpus/*

for target in "${@##*/}"; do
    source=$(grep -l "fuzz::target .*(\"$target\"" tests/fuzz/*.cpp) || { echo "There is no target $target." >&2; exit 2; }
    mkdir -p "$build/$target/corpus"
    "$(clang_compiler)" -std=c++20 -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer,address,undefined \
        -fno-sanitize-recover=all -Iinclude -Itests "$source" tests/fuzz/main.cpp -o "$build/$target/fuzzer" \
        -lboost_json -lzip -lz -DASSAY_WITH_ISAL -lisal -lpugixml -lxlsxwriter -lyaml-cpp
    words=()
    [[ ! -f tests/fuzz/words/$target.dict ]] || words=("-dict=tests/fuzz/words/$target.dict")
    FUZZ_TARGET=$target "$build/$target/fuzzer" -max_total_time="${FUZZ_SECONDS:-600}" -timeout=25 \
        "${words[@]}" -artifact_prefix="$build/$target/" "$build/$target/corpus" "tests/fuzz/corpus/$target"
done
