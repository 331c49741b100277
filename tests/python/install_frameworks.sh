#!/bin/bash
# Installs what frameworks.sh needs in FOLDER/frameworks, unless it is there: `install_frameworks.sh FOLDER`.
# It comes from conda-forge, whose PyTorch needs no CUDA.
set -euo pipefail
prefix=$(realpath -m "$1/frameworks")
[[ ! -f $prefix/complete ]] || exit 0
command -v micromamba >/dev/null || { echo "These tests need micromamba, to install PyTorch." >&2; exit 2; }

version=$("${ASSAY_PYTHON:-/usr/bin/python3}" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
# The tests import a small part of these, and Python compiles that part itself.
micromamba create --yes --quiet --no-pyc --prefix "$prefix" --channel conda-forge "python=$version" pip pytest \
    pytorch-cpu torchvision transformers safetensors onnx 'onnxruntime=*=*cpu*' jax 'jaxlib=*=*cpu*'
PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore \
    "$prefix/bin/python" -m pip install --quiet --no-compile nanobind gguf polygraphy
touch "$prefix/complete"
