# CPack runs this on Linux, on the installed files, before it packs them.
cmake_policy(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/DebianOwner.cmake)
set(root "${CPACK_TEMPORARY_DIRECTORY}")

# Debian wants compressed man pages, and its zsh looks in a folder of its own.
function(follow_debian_layout share)
  execute_process(COMMAND gzip -9n "${share}/man/man1/vegbake.1" COMMAND_ERROR_IS_FATAL ANY)
  file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
endfunction()

# Copies the licence of the Debian package that a library came from, under that package's name and version.
function(copy_licence library folder)
  vegbake_debian_owner("${library}" package)
  if(NOT EXISTS "/usr/share/doc/${package}/copyright")
    message(WARNING "Found no licence for ${library}; add it to the archive before you pass that on")
    return()
  endif()
  execute_process(COMMAND dpkg-query --show "--showformat=\${Version}\n" ${package} OUTPUT_VARIABLE version)
  string(REGEX REPLACE "^[0-9]+:|\n.*" "" version "${version}")
  file(MAKE_DIRECTORY "${folder}")
  file(COPY_FILE "/usr/share/doc/${package}/copyright" "${folder}/${package}_${version}")
endfunction()

# Copies every shared library that the program needs, but for the C library, which must match its loader.
function(bundle_libraries)
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${root}/bin/vegbake" LIBRARIES ${CPACK_VEGBAKE_LOADED}
       RESOLVED_DEPENDENCIES_VAR libraries PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|mvec|dl|rt|pthread|resolv)\\.so")
  file(MAKE_DIRECTORY "${root}/lib/vegbake")
  foreach(library IN LISTS libraries CPACK_VEGBAKE_LOADED)
    get_filename_component(name "${library}" NAME)
    file(COPY_FILE "${library}" "${root}/lib/vegbake/${name}")
    copy_licence("${library}" "${root}/share/doc/vegbake/bundled")
    # PROJ looks for its database of coordinate systems in ../share/proj, from its own folder.
    if(name MATCHES "^libproj\\.")
      find_file(database proj.db PATHS /usr/share/proj /usr/local/share/proj REQUIRED)
      file(COPY "${database}" DESTINATION "${root}/lib/share/proj")
    endif()
  endforeach()
  # Debian's notices refer to these texts.
  if(EXISTS /usr/share/common-licenses)
    file(COPY /usr/share/common-licenses DESTINATION "${root}/share/doc/vegbake/bundled")
  endif()
endfunction()

if(CPACK_GENERATOR STREQUAL "DEB" AND EXISTS "${root}/usr/bin/vegbake")
  follow_debian_layout("${root}/usr/share")
elseif(EXISTS "${root}/bin/vegbake")
  bundle_libraries()
endif()
