#!/bin/bash
# The tests under sanitizers, built by Meson and clang with warnings as errors: `tests/sanitize.sh [address] [thread]`.
#   address   ASan and UBSan: the doctest suites, which replay the fuzz corpus, and the tests of the executable
#   thread    TSan: the suites that start threads
# Unless ASSAY_THOROUGH=1, it runs only the suites that tests/meson.build names as quick.
# BUILD_DIR replaces the folder build/, and JOBS the number of cores.
set -euo pipefail
cd "$(dirname "$0")/.."
source tests/tools/debian_packages.sh
jobs=${JOBS:-$(nproc)}
(($#)) || set -- address thread

install_missing "${test_packages[@]}" "${sanitizer_packages[@]}"
# Status 1, the sanitizers' own, would pass for the executable's verdict.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 TSAN_OPTIONS=exitcode=99:halt_on_error=1
export ASSAY_SANITIZED=1
# A sanitized executable is too slow for the real data, unless its folder is named.
export ASSAY_REAL_DATA=${ASSAY_REAL_DATA:-none}
# Without TZ, each mktime() of libzip reloads the zone under a lock of glibc that TSan cannot see.
export TZ=UTC0

for kind in "$@"; do
    case $kind in
        address) sanitizers=address,undefined suite=sanitized ;;
        thread) sanitizers=thread suite=threaded ;;
        *) echo "Expected address or thread, not $kind." >&2 && exit 2 ;;
    esac
    [[ ${ASSAY_THOROUGH:-} == 1 ]] || suite+=_quick
    build=${BUILD_DIR:-build}/$kind
    rm -rf "$build"
    CXX=$(clang_compiler) meson setup "$build" -Dtests=true -Doptimization=0 -Dwerror=true -Db_sanitize="$sanitizers" \
        -Db_lundef=false -Dcpp_args="-fno-sanitize-recover=all -gline-tables-only -D_GLIBCXX_ASSERTIONS" >/dev/null
    meson compile -C "$build" -j "$jobs" "$suite"
    meson test -C "$build" --no-rebuild --num-processes "$jobs" --print-errorlogs --suite "$suite"
done
