# How every module of src/ is compiled, and who may include whom.

# Gives a target the project's language level, warnings and floating-point rules.
function(vegbake_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
                                             CXX_VISIBILITY_PRESET hidden)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /fp:precise /bigobj
                                             $<$<BOOL:${VEGBAKE_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                             -Wno-sign-conversion -Wno-missing-field-initializers
                                             $<$<BOOL:${VEGBAKE_WERROR}>:-Werror>)
    # A fused multiply-add rounds once where other machines round twice.
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off)
    # Nothing reads errno or the exception flags, and keeping them stops loops from vectorising.
    target_compile_options(${target} PRIVATE -fno-math-errno -fno-trapping-math)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        # It sees overlapping copies in `"text" + std::string` (GCC bug 105329).
        target_compile_options(${target} PRIVATE -Wno-restrict)
      endif()
      # GCC 12's vectoriser fuses despite -ffp-contract=off.
      if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        target_compile_options(${target} PRIVATE -mno-fma -mno-fma4 -mno-avx512f)
      else()
        target_compile_options(${target} PRIVATE -fno-tree-vectorize)
      endif()
    endif()
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
  endif()
  if(COMMAND vegbake_quicken)
    vegbake_quicken(${target})
  endif()
endfunction()

# vegbake_find(package target [find_package's arguments...])
#
# Finds a package, unless a project that embeds this one has its target already.
macro(vegbake_find package target)
  if(NOT TARGET ${target})
    find_package(${package} ${ARGN})
  endif()
endmacro()

# vegbake_module(name [USES modules...] [LIBRARIES targets...])
#
# Makes the library vegbake_<name> from the current folder. Its include path holds links to its own
# folder and those of the modules that it uses, so any other #include fails to compile. Where links
# cannot be made, its sibling folders are visible too.
function(vegbake_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES")
  set(target vegbake_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${target} STATIC ${sources})
  vegbake_configure(${target})

  set(view ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${name} RESULT failure SYMBOLIC)
  if(failure)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH view)
  endif()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${view}>
                                              $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

  list(TRANSFORM arg_USES PREPEND vegbake_)
  target_link_libraries(${target} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
endfunction()

include(VegbakeLibraries)

# The name by which Linux's loader finds a library in the system's own folders. For any other, `out` is left.
function(vegbake_soname library out)
  set(file "${vegbake_${library}_LIBRARY}")
  cmake_path(GET file PARENT_PATH folder)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_OBJDUMP AND folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${file} OUTPUT_VARIABLE headers)
    if(headers MATCHES "SONAME +([^\n]+)")
      set(${out} ${CMAKE_MATCH_1} PARENT_SCOPE)
    endif()
  endif()
endfunction()

# vegbake_link(module library header word [OPTION name] [QUIET] [ON_DEMAND])
#
# Links a library whose header has `word`, which stands for a recent enough version. With OPTION, the
# module does without it if VEGBAKE_<name> is off or it is missing, and VEGBAKE_HAS_<name> is 1 or 0.
# With ON_DEMAND, one that has a soname is left for the module to load, as VEGBAKE_SONAME_<library>.
# The global property VEGBAKE_LIBRARIES lists those that were linked, and VEGBAKE_LOADED the others' files.
function(vegbake_link module library header word)
  cmake_parse_arguments(PARSE_ARGV 4 arg "QUIET;ON_DEMAND" "OPTION" "")
  set(found "")
  if(NOT arg_OPTION OR VEGBAKE_${arg_OPTION})
    find_path(vegbake_${library}_INCLUDE_DIR ${header} PATH_SUFFIXES ${library} lib${library})
    if(vegbake_${library}_INCLUDE_DIR)
      file(STRINGS ${vegbake_${library}_INCLUDE_DIR}/${header} recent REGEX ${word} LIMIT_COUNT 1)
      if(recent)
        vegbake_find_library(${library})
      endif()
    endif()
    if(TARGET vegbake::${library})
      set(found ON)
      target_include_directories(vegbake_${module} SYSTEM PRIVATE ${vegbake_${library}_INCLUDE_DIR})
      set(soname "")
      if(arg_ON_DEMAND)
        vegbake_soname(${library} soname)
      endif()
      if(soname)
        target_compile_definitions(vegbake_${module} PRIVATE VEGBAKE_SONAME_${library}="${soname}")
        target_link_libraries(vegbake_${module} PRIVATE ${CMAKE_DL_LIBS})
        cmake_path(REPLACE_FILENAME vegbake_${library}_LIBRARY ${soname} OUTPUT_VARIABLE file)
        set_property(GLOBAL APPEND PROPERTY VEGBAKE_LOADED ${file})
      else()
        target_link_libraries(vegbake_${module} PRIVATE vegbake::${library})
        set_property(GLOBAL APPEND PROPERTY VEGBAKE_LIBRARIES ${library})
      endif()
    elseif(NOT arg_OPTION)
      message(FATAL_ERROR "vegbake needs a recent lib${library}, with its header ${header}")
    elseif(NOT arg_QUIET)
      message(WARNING "Building without lib${library}; install a recent one, or pass -DVEGBAKE_${arg_OPTION}=OFF")
    endif()
  endif()
  if(arg_OPTION)
    target_compile_definitions(vegbake_${module} PRIVATE VEGBAKE_HAS_${arg_OPTION}=$<BOOL:${found}>)
  endif()
endfunction()
