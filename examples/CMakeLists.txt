add_subdirectory(cli)

# Each other file here is one program: NAME.cpp makes bin/NAME.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(assay_examples "")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} "${source}")
  assay_settings(example_${name} UNOPTIMIZED)
  assay_use_standard_headers(example_${name})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  list(APPEND assay_examples ${name})
endforeach()
set(assay_examples "${assay_examples}" PARENT_SCOPE)
