cmake_minimum_required(VERSION 3.21)
project(vegbake VERSION 2.0.0 LANGUAGES CXX
        DESCRIPTION "Bakes the vegetation of large game terrains")

include(CMakeDependentOption)
option(VEGBAKE_TOOL "Build the vegbake program" ON)
cmake_dependent_option(VEGBAKE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} VEGBAKE_TOOL OFF)
option(VEGBAKE_INSTALL "Generate the rules for cmake --install" ${PROJECT_IS_TOP_LEVEL})
option(VEGBAKE_WERROR "Treat compiler warnings as errors" OFF)
option(VEGBAKE_QUICK "Trade the program's speed for the compiler's; the dev and sanitize presets set this" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Modules)
include(VegbakeWorld)

find_package(Threads REQUIRED)
vegbake_find(fmt fmt::fmt REQUIRED)
vegbake_find(nlohmann_json nlohmann_json::nlohmann_json REQUIRED)

if(VEGBAKE_QUICK)
  include(Quick)
endif()

# src/library is what a game links, and src/tool is the program round it.
# Each list is in the order that data flows: a module may depend only on those before it.
set(library_modules core world io image gltf format load fields placement sync)
set(tool_modules bake export picture inspect fit viewer)

foreach(module IN LISTS library_modules ITEMS api)
  add_subdirectory(src/library/${module})
endforeach()

if(VEGBAKE_TOOL)
  # Inside another project, the program is built only if something there needs it.
  set(on_demand EXCLUDE_FROM_ALL)
  if(PROJECT_IS_TOP_LEVEL OR VEGBAKE_INSTALL)
    set(on_demand "")
  endif()
  foreach(module IN LISTS tool_modules ITEMS cli)
    add_subdirectory(src/tool/${module} ${on_demand})
  endforeach()
endif()

if(VEGBAKE_TOOL AND (PROJECT_IS_TOP_LEVEL OR VEGBAKE_TESTS))
  add_subdirectory(examples/generator EXCLUDE_FROM_ALL)
endif()

if(VEGBAKE_TESTS)
  enable_language(C)
  enable_testing()
  add_subdirectory(tests)
endif()

if(VEGBAKE_INSTALL)
  include(Install)
  if(PROJECT_IS_TOP_LEVEL)
    include(Packages)
  endif()
endif()
