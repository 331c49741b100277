# The extension of the Python package. pip runs this, through pyproject.toml at the top.
cmake_minimum_required(VERSION 3.21)
project(assay_python LANGUAGES CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

set(ASSAY_COMPONENTS core assay json zip xlsx onnx CACHE STRING "The components whose dependencies are looked for")
add_subdirectory(../.. assay EXCLUDE_FROM_ALL)

# Only the layers that a comparison needs are compiled, so that installing is quick.
get_target_property(sources assay_compiled SOURCES)
list(FILTER sources INCLUDE REGEX "/(components|io|write|tensor|dump|testing)\\.cpp$")
set_target_properties(assay_compiled PROPERTIES SOURCES "${sources}")
if(NOT MSVC)
  target_compile_options(assay_compiled PRIVATE $<$<CONFIG:Release>:-O2>)  # The level that the kernels are tuned at.
endif()

nanobind_add_module(_native native/module.cpp)
target_link_libraries(_native PRIVATE assay::compiled)
set_target_properties(_native PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _native LIBRARY DESTINATION assay)
