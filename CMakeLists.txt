cmake_minimum_required(VERSION 3.21)

file(STRINGS include/assay/core/version.hpp version_line REGEX "define ASSAY_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(assay VERSION ${version} DESCRIPTION "Tells whether a run changed, where, and why" LANGUAGES CXX)

include(cmake/assay-components.cmake)

option(ASSAY_BUILD_CLI "Build the assay executable and the examples" ${PROJECT_IS_TOP_LEVEL})
option(ASSAY_INSTALL "Install assay along with the project" ${PROJECT_IS_TOP_LEVEL})
option(ASSAY_WERROR "Treat warnings in assay's own programs as errors" OFF)
set(ASSAY_COMPONENTS "${assay_all_components}" CACHE STRING "The components whose dependencies are looked for")

add_library(assay_core INTERFACE)
add_library(assay::core ALIAS assay_core)
set_target_properties(assay_core PROPERTIES EXPORT_NAME core)
target_compile_features(assay_core INTERFACE cxx_std_20)
target_include_directories(assay_core INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")

foreach(component IN LISTS ASSAY_COMPONENTS)
  assay_find_component(${component} GLOBAL)
  if(NOT TARGET assay::${component})
    message(STATUS "assay::${component} is left out: ${assay_${component}_PROBLEM}")
  endif()
endforeach()
assay_add_compiled("${PROJECT_SOURCE_DIR}/include")

if(ASSAY_BUILD_CLI)
  include(cmake/programs.cmake)
  add_subdirectory(examples)
endif()

if(ASSAY_BUILD_CLI AND PROJECT_IS_TOP_LEVEL)
  find_package(doctest QUIET)
  option(ASSAY_BUILD_TESTS "Build the tests and benchmarks; on where doctest is installed" ${doctest_FOUND})
  if(ASSAY_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

if(ASSAY_INSTALL)
  include(cmake/install.cmake)
endif()
