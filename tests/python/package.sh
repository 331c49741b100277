#!/bin/bash
# Tests the Python package as a user gets it: builds the sdist, a wheel from that, and installs the wheel with NumPy.
# `tests/python/package.sh [FOLDER]` leaves the wheel in FOLDER/dist, for frameworks.sh. Further arguments go to `build`.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=${1:-build/python}
export PIP_DISABLE_PIP_VERSION_CHECK=1

rm -rf "$work/dist"
"${ASSAY_PYTHON:-/usr/bin/python3}" -m venv --clear "$work/venv"
python=$work/venv/bin/python
"$python" -m pip install --quiet --no-compile build pytest
# Unoptimised, since it takes far longer to compile than to test.
"$python" -m build --outdir "$work/dist" -Ccmake.build-type=None "${@:2}" >"$work/build.log" 2>&1 ||
    { cat "$work/build.log"; exit 1; }
"$python" -m pip install --quiet --no-compile "$work"/dist/*.whl
"$python" -m pytest -q tests/python/package tests/compatibility/python_package
