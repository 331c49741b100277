find_package(CLI11 CONFIG QUIET)
if(NOT CLI11_FOUND)
  message(FATAL_ERROR "The executable needs CLI11 (Debian: libcli11-dev). "
                      "For the library alone, pass -DASSAY_BUILD_CLI=OFF.")
endif()

file(GLOB frame CONFIGURE_DEPENDS *.cpp)
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_executable(assay_cli ${commands} ${frame})
assay_settings(assay_cli)
target_link_libraries(assay_cli PRIVATE CLI11::CLI11)

# Few units, so that shared headers are compiled seldom. While you work on one command, -DASSAY_UNITY=OFF is quicker.
option(ASSAY_UNITY "Compile the executable in a few large units" ON)
set_target_properties(assay_cli PROPERTIES OUTPUT_NAME assay UNITY_BUILD ${ASSAY_UNITY} UNITY_BUILD_MODE GROUP)
set_source_files_properties(${frame} PROPERTIES UNITY_GROUP frame)
set_source_files_properties(${commands} PROPERTIES UNITY_GROUP commands)
set_source_files_properties(commands/compare.cpp PROPERTIES UNITY_GROUP compare)

# On small inputs, loading shared C++ libraries takes longer than the job.
option(ASSAY_STATIC_CLI "Link the C++ libraries into the executable, where their archives are installed" ON)
if(ASSAY_STATIC_CLI AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # An archive that comes first in the command leaves its shared twin unneeded.
  set(archives "")
  foreach(package IN ITEMS boost_json pugixml yaml-cpp)
    # Only an archive from the same installation as the headers will do: that is lib/, above lib/cmake/PACKAGE/.
    cmake_path(SET archive NORMALIZE "${${package}_DIR}/../../lib${package}.a")
    if(EXISTS "${archive}")
      list(APPEND archives "${archive}")
    endif()
  endforeach()
  get_target_property(libraries assay_cli LINK_LIBRARIES)
  set_target_properties(assay_cli PROPERTIES LINK_LIBRARIES "${archives};${libraries}")

  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.a
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(IS_ABSOLUTE "${runtime}")
    target_link_options(assay_cli PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endif()
