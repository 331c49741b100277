# CPack runs this before it packs. The tarball cannot declare what it needs, so it gets every shared library that the
# executable loads, other than the C library's own, with the notice that Debian has for each.
if(NOT CPACK_GENERATOR STREQUAL "TGZ")
  return()
endif()
cmake_policy(VERSION 3.21)

set(bundle "${CPACK_TEMPORARY_DIRECTORY}/${CPACK_ASSAY_BUNDLE_FOLDER}")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${CPACK_ASSAY_BUILT}" RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread)\\.so")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" real)
  file(MAKE_DIRECTORY "${bundle}")
  file(COPY_FILE "${real}" "${bundle}/${name}")

  cmake_path(GET real FILENAME real_name)
  execute_process(COMMAND dpkg-query --search "*/${real_name}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  if(owner AND EXISTS "/usr/share/doc/${owner}/copyright")
    file(COPY_FILE "/usr/share/doc/${owner}/copyright" "${bundle}/${name}.copyright")
  else()
    message(WARNING "The tarball holds ${name} without its licence notice.")
  endif()
endforeach()
