# How assay's own programs are built. None of this reaches a project that only uses the library.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(assay_found_targets "")
set(assay_lacking "")
foreach(component IN LISTS assay_all_components)
  if(TARGET assay::${component})
    list(APPEND assay_found_targets assay::${component})
  else()
    list(APPEND assay_lacking ${component})
  endif()
endforeach()

# assay_settings(TARGET [UNOPTIMIZED]). Tests and examples are UNOPTIMIZED: they take far longer to compile than to run.
function(assay_settings target)
  if(NOT target STREQUAL "assay_compiled")
    target_link_libraries(${target} PRIVATE assay::compiled ${assay_found_targets})
  endif()
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${ASSAY_WERROR}>:-Werror>)
  if("UNOPTIMIZED" IN_LIST ARGN)
    target_compile_options(${target} PRIVATE -O0 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  else()
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>)  # The level that the kernels are tuned at.
  endif()
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${target} PRIVATE LINKER:--as-needed)
  endif()
endfunction()

assay_settings(assay_compiled)

# Few units, so that shared headers are compiled once. While you work on one part, -DASSAY_UNITY=OFF is quicker.
option(ASSAY_UNITY "Compile the executable as one unit, and the library as two" ON)
set_target_properties(assay_compiled PROPERTIES UNITY_BUILD ${ASSAY_UNITY})

# The tests and examples all parse the same standard headers, so those are compiled once. A compiler cache cannot reuse
# what is built on top of them, so this goes with ASSAY_UNITY.
add_library(assay_standard_headers OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/empty.cpp")
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cpp" CONTENT "")
assay_settings(assay_standard_headers UNOPTIMIZED)
target_precompile_headers(assay_standard_headers PRIVATE <algorithm> <chrono> <filesystem> <fstream> <functional>
  <iostream> <map> <memory> <mutex> <optional> <random> <ranges> <set> <span> <sstream> <thread> <variant> <vector>)

function(assay_use_standard_headers target)
  if(ASSAY_UNITY AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM assay_standard_headers)
    # Else a library would get -fPIC and a program -fPIE, and clang refuses the mix.
    set_target_properties(${target} assay_standard_headers PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  endif()
endfunction()
