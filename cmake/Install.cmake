# What `cmake --install`, the .deb and the wheel hold.

if(SKBUILD)
  # A wheel holds the program. scikit-build-core adds the Python package itself.
  install(PROGRAMS $<TARGET_FILE:fdtd> DESTINATION ${SKBUILD_SCRIPTS_DIR})
  return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The program, and the Python package that `fdtd plot` runs.
set_target_properties(fdtd PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS fdtd)
install(DIRECTORY python/fdtd DESTINATION share/fdtd/python PATTERN __pycache__ EXCLUDE)
file(WRITE ${PROJECT_BINARY_DIR}/fdtd.pth "../../../share/fdtd/python\n")  # lets Debian's Python import it
install(FILES ${PROJECT_BINARY_DIR}/fdtd.pth DESTINATION lib/python3/dist-packages)
install(FILES scripts/paraview_view.py DESTINATION share/fdtd)
install(FILES README.md CONTRIBUTING.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The libraries, for find_package(fdtd): each layer fdtd_NAME becomes fdtd::NAME.
function(fdtd_install_layers folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    string(REGEX REPLACE "^fdtd_" "" name ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS ${target} EXPORT fdtd INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/fdtd)
  endforeach()
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    fdtd_install_layers(${subfolder})
  endforeach()
endfunction()
fdtd_install_layers(solver)
fdtd_install_layers(io)
install(DIRECTORY solver io DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/fdtd FILES_MATCHING PATTERN *.hpp)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fdtd)
configure_package_config_file(cmake/fdtdConfig.cmake.in fdtdConfig.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(fdtdConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT fdtd NAMESPACE fdtd:: FILE fdtdTargets.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/fdtdConfig.cmake ${PROJECT_BINARY_DIR}/fdtdConfigVersion.cmake
        DESTINATION ${package_folder})

# The .deb. dpkg-shlibdeps adds the shared libraries that the program links.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The fdtd authors")
set(CPACK_PACKAGE_DESCRIPTION "Solves Maxwell's equations in 2D and 3D and the wave equation in 1D, on CPUs and GPUs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3, python3-h5py, python3-matplotlib, python3-numpy, python3-pil, python3-xarray, python3-yaml")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin, paraview")
include(CPack)
