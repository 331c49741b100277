# The newest compilers and libraries. tests/conda/run.sh builds and tests assay with them.
# It has no libxlsxwriter, stb or protozero, so the components xlsx, png and onnx are left out.
name: assay
channels: [conda-forge]
dependencies:
  - gxx
  - clangxx
  - cmake
  - ninja
  - pkg-config
  - libboost-devel
  - range-v3
  - cli11
  - libzip
  - zlib
  - isa-l
  - yaml-cpp
  # Only for the tests.
  - doctest
  - gtest
  - catch2
  - eigen
  - xtensor
  - dlpack
  - python
  - numpy
  - openpyxl
  - libxml2
