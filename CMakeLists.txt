cmake_minimum_required(VERSION 3.21)
project(vegbake VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Bakes the vegetation of large game terrains")

option(VEGBAKE_TOOL "Build the vegbake program" ON)
option(VEGBAKE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VEGBAKE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Modules)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

# In the order that data flows: a module may depend only on those before it.
set(library_modules core world io image load fields placement format sync api)
set(tool_modules bake export picture inspect viewer cli)

set(modules ${library_modules})
if(VEGBAKE_TOOL)
  list(APPEND modules ${tool_modules})
endif()
file(GLOB present CONFIGURE_DEPENDS src/*/CMakeLists.txt cmake/*.cmake)
foreach(module IN LISTS modules)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${module}/CMakeLists.txt)
    add_subdirectory(src/${module})
  endif()
endforeach()

if(VEGBAKE_TOOL AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(examples/generator)
endif()

if(VEGBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(Install OPTIONAL)
