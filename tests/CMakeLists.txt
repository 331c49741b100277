foreach(component IN ITEMS assay json zip yaml)
  if(component IN_LIST assay_lacking)
    message(FATAL_ERROR "The tests need assay::${component}. They can go without only xlsx, png and onnx.")
  endif()
endforeach()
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
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
  # There doctest would name cases by their lines, which repeat among the files of one unit.
  target_compile_options(test_support PUBLIC -DDOCTEST_COUNTER=__COUNTER__ -Wno-c2y-extensions)
endif()

# Other cases skip themselves when they need what is lacking, but the files of compatibility/ never change.
if("xlsx" IN_LIST assay_lacking OR "png" IN_LIST assay_lacking)
  set(compatibility_arguments "--test-case-exclude=msprobe's input and workbooks,each writer takes a stream*,\
the release's histories are read*,histories are written*,MindSpore's profiles*")
endif()

file(GLOB suites RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */test_*.cpp)
list(TRANSFORM suites REPLACE "/.*" "")
list(REMOVE_DUPLICATES suites)
foreach(suite IN LISTS suites)
  file(GLOB sources ${suite}/test_*.cpp)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/${suite}.cpp")
    list(APPEND sources fuzz/${suite}.cpp fuzz/replay.cpp)
  endif()
  if("xlsx" IN_LIST assay_lacking)  # These include its libraries' headers. Other cases skip themselves.
    list(FILTER sources EXCLUDE REGEX "/test_xlsx[a-z_]*\\.cpp$|fuzz/io\\.cpp$")
    if(suite STREQUAL "io")
      list(REMOVE_ITEM sources fuzz/replay.cpp)
    endif()
  endif()
  add_executable(test_${suite} ${sources})
  assay_settings(test_${suite} UNOPTIMIZED)
  target_link_libraries(test_${suite} PRIVATE test_support)
  set_target_properties(test_${suite} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  assay_use_standard_headers(test_${suite})
  add_test(NAME unit.${suite} COMMAND test_${suite} ${${suite}_arguments})
endforeach()

# Until the standard library has mdspan, the tests take CUDA's, where that is installed.
find_path(ASSAY_CCCL_INCLUDE_DIR cuda/std/mdspan HINTS /usr/local/cuda/include PATH_SUFFIXES cccl)
if(ASSAY_CCCL_INCLUDE_DIR)
  target_include_directories(test_arrays SYSTEM PRIVATE "${ASSAY_CCCL_INCLUDE_DIR}")
endif()

# Each file FOLDER/test_NAME.py is the test FOLDER.NAME.
list(JOIN assay_lacking " " lacking)
file(GLOB scripts RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "/test_(.*)\\.py" ".\\1" name ${script})
  cmake_path(GET script PARENT_PATH folder)
  cmake_path(GET script STEM module)
  add_test(NAME ${name} COMMAND "${ASSAY_PYTHON}" -B -m unittest -v ${module}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  set_property(TEST ${name} PROPERTY ENVIRONMENT "ASSAY=$<TARGET_FILE:assay_cli>" "ASSAY_REAL_DATA=${ASSAY_REAL_DATA}"
               "ASSAY_LIBRARY=$<TARGET_FILE:assay_compiled>" "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/tools"
               "ASSAY_LACKS=${lacking}")
  if(folder STREQUAL "cli")  # These measure memory, which CI's huge pages would change.
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT GLIBC_TUNABLES=)
  endif()
endforeach()
if(compatibility_arguments)
  get_directory_property(pinning TESTS)
  list(FILTER pinning INCLUDE REGEX "^compatibility\\.")
  set_tests_properties(${pinning} PROPERTIES DISABLED ON)
endif()
# The longest start first.
set_tests_properties(embedding.single_headers embedding.each_header embedding.cmake embedding.docs PROPERTIES COST 500)

add_test(NAME python.package COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/python/package.sh" "${PROJECT_BINARY_DIR}/python")
find_program(ASSAY_CLANG NAMES clang++-16 clang++ REQUIRED DOC "The quicker compiler, for the Python package's test")
set_tests_properties(python.package PROPERTIES COST 900
                     ENVIRONMENT "ASSAY_PYTHON=${ASSAY_PYTHON};CMAKE_BUILD_PARALLEL_LEVEL=1;CXX=${ASSAY_CLANG}")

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
