#!/bin/bash
# Tests the wheel that package.sh left in FOLDER with PyTorch, transformers, torchvision, JAX and ONNX Runtime, and lints
# its extension: `tests/python/frameworks.sh [FOLDER]`.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=${1:-build/python}
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore OMP_NUM_THREADS=1

python=$work/frameworks/bin/python
tests/python/install_frameworks.sh "$work"
"$python" -m pip install --quiet --force-reinstall --no-deps "$work"/dist/*.whl
"$python" -m pytest -q tests/python/frameworks

clang-tidy-16 --quiet examples/python/native/module.cpp -- -std=c++20 -Wall -Wextra -Wconversion -Wshadow -Werror \
    -DASSAY_SEPARATE_COMPILATION -Iinclude -isystem "$("$python" -m nanobind --include_dir)" \
    -isystem "$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')"
