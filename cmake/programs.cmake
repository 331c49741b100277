# How assay's own programs are built. None of this reaches a project that only uses the library.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

list(TRANSFORM assay_all_components PREPEND assay:: OUTPUT_VARIABLE assay_all_targets)
foreach(target IN LISTS assay_all_targets)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "The executable needs ${target}, which was left out above. On Debian 12, "
                        "examples/quickstart.sh installs what is missing. For the library alone, "
                        "pass -DASSAY_BUILD_CLI=OFF.")
  endif()
endforeach()

# assay_settings(TARGET [UNOPTIMIZED]). Tests and examples are UNOPTIMIZED: they take far longer to compile than to run.
function(assay_settings target)
  if(NOT target STREQUAL "assay_compiled")
    target_link_libraries(${target} PRIVATE assay::compiled ${assay_all_targets})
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
