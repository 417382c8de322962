# What cpack makes: on Linux a .deb and a self-contained .tar.gz, and elsewhere an archive.
set(CPACK_PACKAGE_CONTACT "The vegbake authors" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_VENDOR "The vegbake authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Places trees, shrubs and grass on a terrain from its maps and a rule file, and
writes them for a game engine. The package has the program, a C++ library that
grows the same plants inside a game, and importers for several engines.")
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" system)
set(CPACK_PACKAGE_FILE_NAME vegbake-${PROJECT_VERSION}-${system})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/build(-[^/]*)?/" /__pycache__/ /node_modules/)

if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR TGZ)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/FinishPackage.cmake)
  get_property(CPACK_VEGBAKE_LOADED GLOBAL PROPERTY VEGBAKE_LOADED)
  if(EXISTS /etc/debian_version)
    list(APPEND CPACK_GENERATOR DEB)
    # dpkg-shlibdeps sees only the libraries that are linked.
    include(${CMAKE_CURRENT_LIST_DIR}/DebianOwner.cmake)
    set(owners "")
    foreach(file IN LISTS CPACK_VEGBAKE_LOADED)
      vegbake_debian_owner(${file} owner)
      list(APPEND owners ${owner})
    endforeach()
    list(JOIN owners ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  endif()
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # Only those who link the library need these.
  set(development fmt ${file_libraries})
  list(REMOVE_ITEM development OpenEXRCore)
  list(TRANSFORM development TOLOWER)
  list(TRANSFORM development REPLACE "(.+)" "lib\\1-dev")
  list(JOIN development ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
endif()

include(CPack)
