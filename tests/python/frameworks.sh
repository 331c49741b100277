#!/bin/bash
# Tests the wheel that package.sh left in FOLDER with PyTorch, transformers, torchvision, JAX and ONNX Runtime, and lints
# its extension: `tests/python/frameworks.sh [FOLDER]`. They come from conda-forge, whose PyTorch needs no CUDA.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=${1:-build/python}
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore OMP_NUM_THREADS=1

python=$work/frameworks/bin/python
if [[ ! -f $work/frameworks/complete ]]; then
    command -v micromamba >/dev/null || { echo "These tests need micromamba, to install PyTorch." >&2; exit 2; }
    version=$("$work/venv/bin/python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
    # The tests import a small part of these, and Python compiles that part itself.
    micromamba create --yes --quiet --no-pyc --prefix "$(realpath -m "$work/frameworks")" --channel conda-forge \
        "python=$version" pip pytest pytorch-cpu torchvision transformers safetensors onnx \
        'onnxruntime=*=*cpu*' jax 'jaxlib=*=*cpu*'
    "$python" -m pip install --quiet --no-compile nanobind gguf polygraphy
    touch "$work/frameworks/complete"
fi
"$python" -m pip install --quiet --force-reinstall --no-deps "$work"/dist/*.whl
"$python" -m pytest -q tests/python/frameworks

clang-tidy-16 --quiet examples/python/native/module.cpp -- -std=c++20 -Wall -Wextra -Wconversion -Wshadow -Werror \
    -DASSAY_SEPARATE_COMPILATION -Iinclude -isystem "$("$python" -m nanobind --include_dir)" \
    -isystem "$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')"
