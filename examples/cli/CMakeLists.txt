find_package(CLI11 CONFIG QUIET)
if(NOT CLI11_FOUND)
  message(FATAL_ERROR "The executable needs CLI11 (Debian: libcli11-dev). "
                      "For the library alone, pass -DASSAY_BUILD_CLI=OFF.")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
add_executable(assay_cli ${sources})
assay_settings(assay_cli)
target_link_libraries(assay_cli PRIVATE CLI11::CLI11)
target_compile_options(assay_cli PRIVATE $<$<CONFIG:Release>:-O1>)  # It only binds flags.
set_target_properties(assay_cli PROPERTIES OUTPUT_NAME assay UNITY_BUILD ${ASSAY_UNITY} UNITY_BUILD_BATCH_SIZE 0)

# On small inputs, loading shared C++ libraries takes longer than the job.
option(ASSAY_STATIC_CLI "Link the C++ libraries into the executable, where their archives are installed" ON)
if(ASSAY_STATIC_CLI AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # An archive that comes after its users, and before its shared twin, leaves that twin unneeded.
  set(archives "")
  foreach(package IN ITEMS boost_json pugixml yaml-cpp)
    # Only an archive from the same installation as the headers will do: that is lib/, above lib/cmake/PACKAGE/.
    cmake_path(SET archive NORMALIZE "${${package}_DIR}/../../lib${package}.a")
    if(EXISTS "${archive}")
      list(APPEND archives "${archive}")
    endif()
  endforeach()
  get_target_property(libraries assay_cli LINK_LIBRARIES)
  set_target_properties(assay_cli PROPERTIES LINK_LIBRARIES "assay::compiled;${archives};${libraries}")

  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.a
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(IS_ABSOLUTE "${runtime}")
    target_link_options(assay_cli PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endif()
