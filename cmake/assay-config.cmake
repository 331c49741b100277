# find_package(assay COMPONENTS ...) looks only for what those components need.
# With no components named, it defines every one whose dependencies are present, and always assay::core.
# assay::compiled is always defined too, and covers the components that were found.

cmake_policy(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/assay-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/assay-components.cmake")

set(_assay_wanted ${assay_FIND_COMPONENTS})
if(NOT _assay_wanted)
  set(_assay_wanted ${assay_all_components})
endif()
list(REMOVE_ITEM _assay_wanted compiled)

foreach(_assay_component IN LISTS _assay_wanted)
  assay_find_component(${_assay_component})
  set(assay_${_assay_component}_FOUND FALSE)
  if(TARGET assay::${_assay_component})
    set(assay_${_assay_component}_FOUND TRUE)
  elseif(assay_FIND_REQUIRED_${_assay_component})
    set(assay_FOUND FALSE)
    string(APPEND assay_NOT_FOUND_MESSAGE "assay::${_assay_component}: ${assay_${_assay_component}_PROBLEM}\n")
  endif()
endforeach()
unset(_assay_wanted)

get_target_property(_assay_include_folder assay::core INTERFACE_INCLUDE_DIRECTORIES)
assay_add_compiled("${_assay_include_folder}")
set(assay_compiled_FOUND TRUE)
unset(_assay_include_folder)
