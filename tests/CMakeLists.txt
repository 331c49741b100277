find_package(doctest REQUIRED)
find_package(ZLIB REQUIRED)  # For the checksums of the archives that a fuzz target packs.
find_program(ASSAY_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python with NumPy and openpyxl")
cmake_path(SET real_data NORMALIZE "${PROJECT_SOURCE_DIR}/../shared/data")
set(ASSAY_REAL_DATA "${real_data}" CACHE PATH "Real files that are not ours to ship; without them some cases skip")

# The files test_*.cpp of each folder are one doctest suite, compiled as one unit with the folder's fuzz targets.
add_library(test_support OBJECT support/main.cpp support/skip_listener.cpp)
assay_settings(test_support UNOPTIMIZED)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC ASSAY_REAL_DATA="${ASSAY_REAL_DATA}"
                           ASSAY_FUZZ_CORPUS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/corpus")
target_link_libraries(test_support PUBLIC doctest::doctest ZLIB::ZLIB)

file(GLOB suites RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */test_*.cpp)
list(TRANSFORM suites REPLACE "/.*" "")
list(REMOVE_DUPLICATES suites)
foreach(suite IN LISTS suites)
  file(GLOB sources ${suite}/test_*.cpp)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/${suite}.cpp")
    list(APPEND sources fuzz/${suite}.cpp fuzz/replay.cpp)
  endif()
  add_executable(test_${suite} ${sources})
  assay_settings(test_${suite} UNOPTIMIZED)
  target_link_libraries(test_${suite} PRIVATE test_support)
  set_target_properties(test_${suite} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  add_test(NAME unit.${suite} COMMAND test_${suite})
endforeach()

# Until the standard library has mdspan, the tests take CUDA's, where that is installed.
find_path(ASSAY_CCCL_INCLUDE_DIR cuda/std/mdspan HINTS /usr/local/cuda/include PATH_SUFFIXES cccl)
if(ASSAY_CCCL_INCLUDE_DIR)
  target_include_directories(test_arrays SYSTEM PRIVATE "${ASSAY_CCCL_INCLUDE_DIR}")
endif()

# Each file FOLDER/test_NAME.py is the test FOLDER.NAME.
file(GLOB scripts RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "/test_(.*)\\.py" ".\\1" name ${script})
  cmake_path(GET script PARENT_PATH folder)
  cmake_path(GET script STEM module)
  add_test(NAME ${name} COMMAND "${ASSAY_PYTHON}" -B -m unittest -v ${module}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  set_property(TEST ${name} PROPERTY ENVIRONMENT "ASSAY=$<TARGET_FILE:assay_cli>" "ASSAY_REAL_DATA=${ASSAY_REAL_DATA}"
               "ASSAY_LIBRARY=$<TARGET_FILE:assay_compiled>" "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/tools")
endforeach()
set_tests_properties(embedding.each_header PROPERTIES COST 1000)  # The longest, so it starts first.

add_test(NAME python.package COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/python/package.sh" "${PROJECT_BINARY_DIR}/python")
set_tests_properties(python.package PROPERTIES COST 900 ENVIRONMENT "ASSAY_PYTHON=${ASSAY_PYTHON};CMAKE_BUILD_PARALLEL_LEVEL=1;CXX=clang++-16")

foreach(example IN LISTS assay_examples)
  add_test(NAME example.${example}
           COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/tools/in_empty_folder.sh" $<TARGET_FILE:example_${example}>)
endforeach()

# `--target benchmarks` builds what the scripts in benchmarks/ run.
add_custom_target(benchmarks)
add_dependencies(benchmarks assay_cli)
file(GLOB sources CONFIGURE_DEPENDS benchmarks/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(benchmark_${name} EXCLUDE_FROM_ALL "${source}")
  assay_settings(benchmark_${name})
  target_include_directories(benchmark_${name} PRIVATE .)
  set_target_properties(benchmark_${name} PROPERTIES OUTPUT_NAME ${name})
  add_dependencies(benchmarks benchmark_${name})
endforeach()
