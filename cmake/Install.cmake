# What cmake --install puts where. docs/install.md lists it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(data_dir ${CMAKE_INSTALL_DATADIR}/vegbake)
# Not under lib/x86_64-linux-gnu, where a project without a compiler would not look.
set(config_dir lib/cmake/vegbake)

install(TARGETS vegbake_library EXPORT vegbake-library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT vegbake-library NAMESPACE vegbake:: DESTINATION ${config_dir})
install(DIRECTORY include/vegbake TYPE INCLUDE)
install(DIRECTORY schemas DESTINATION ${data_dir})
install(DIRECTORY examples DESTINATION ${data_dir} USE_SOURCE_PERMISSIONS
        REGEX "/(examples/generator|__pycache__|node_modules|\\.godot|\\.gitignore)$" EXCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

get_property(file_libraries GLOBAL PROPERTY VEGBAKE_LIBRARIES)
list(REMOVE_DUPLICATES file_libraries)
configure_file(cmake/vegbake-config.cmake.in package/vegbake-config.cmake @ONLY)
# A game that was written for an earlier release still builds.
write_basic_package_version_file(package/vegbake-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/vegbake-config.cmake
              ${PROJECT_BINARY_DIR}/package/vegbake-config-version.cmake
              cmake/VegbakeLibraries.cmake cmake/VegbakeWorld.cmake
        DESTINATION ${config_dir})

if(NOT VEGBAKE_TOOL)
  return()
endif()

install(TARGETS vegbake_program EXPORT vegbake-program)
install(EXPORT vegbake-program NAMESPACE vegbake:: DESTINATION ${config_dir})
# The program holds Unifont's glyphs, so their licence goes with it.
if(VEGBAKE_UNIFONT AND EXISTS /usr/share/doc/unifont/copyright)
  install(FILES /usr/share/doc/unifont/copyright TYPE DOC RENAME copyright-unifont)
endif()

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  get_target_property(written vegbake_program BINARY_DIR)
  install(FILES ${written}/vegbake.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${written}/vegbake.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
          RENAME vegbake)
  install(FILES ${written}/vegbake.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
  install(FILES ${written}/_vegbake DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
endif()

# The .tar.gz keeps its shared libraries in lib/vegbake. The old RPATH tag, unlike RUNPATH, also
# serves the libraries that those need in turn.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set_property(TARGET vegbake_program APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib/vegbake)
  set_target_properties(vegbake_program PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_options(vegbake_program PRIVATE LINKER:--disable-new-dtags)
endif()
