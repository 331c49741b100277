# The headers, the CMake package, a pkg-config file for each component, the executable, and CPack's packages of them.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(DIRECTORY include/assay TYPE INCLUDE)

set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/assay")
install(TARGETS assay_core EXPORT assay-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT assay-targets NAMESPACE assay:: DESTINATION "${package_folder}")
write_basic_package_version_file(assay-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/assay-config.cmake cmake/assay-components.cmake "${PROJECT_BINARY_DIR}/assay-config-version.cmake"
        DESTINATION "${package_folder}")

function(assay_install_pc name requires libs)
  file(RELATIVE_PATH include_from_here "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(cmake/assay.pc.in pkgconfig/${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/pkgconfig/${name}.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
endfunction()

assay_install_pc(assay-core "" "")
assay_install_pc(assay "" "")
assay_install_pc(assay-json "" -lboost_json)
assay_install_pc(assay-zip "libzip zlib" "")
assay_install_pc(assay-xlsx "libzip pugixml" -lxlsxwriter)  # Debian 13's xlsxwriter.pc lacks what it requires.
assay_install_pc(assay-yaml yaml-cpp "")
assay_install_pc(assay-png "" "")
assay_install_pc(assay-onnx "" "")

if(ASSAY_BUILD_CLI)
  install(TARGETS assay_cli)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Where the tarball keeps the shared libraries. An RPATH, unlike a RUNPATH, also serves what those load in turn.
    set(bundle_folder lib/assay)
    file(RELATIVE_PATH bundle_from_bin "/${CMAKE_INSTALL_BINDIR}" "/${bundle_folder}")
    set_property(TARGET assay_cli APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bundle_from_bin}")
    target_link_options(assay_cli PRIVATE LINKER:--disable-new-dtags)
    set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/bundle.cmake")
    set(CPACK_ASSAY_BUILT "${PROJECT_BINARY_DIR}/bin/assay")
    set(CPACK_ASSAY_BUNDLE_FOLDER ${bundle_folder})
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  install(DIRECTORY docs/ TYPE DOC)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The assay project")
  set(CPACK_PACKAGE_DESCRIPTION "Compares tensors, training logs and benchmark results between runs.
This package holds the assay executable and the header-only C++20 library.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ${ASSAY_BUILD_CLI})
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libboost-json1.81-dev | libboost-json-dev, librange-v3-dev, libzip-dev, \
libisal-dev, libpugixml-dev, libxlsxwriter-dev, libyaml-cpp-dev, libstb-dev, libprotozero-dev")
  include(CPack)
endif()
