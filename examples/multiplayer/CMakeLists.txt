cmake_minimum_required(VERSION 3.21)
project(vegbake_multiplayer LANGUAGES CXX)

if(NOT TARGET vegbake::vegbake)
  find_package(vegbake REQUIRED)
endif()

add_library(multiplayer_common STATIC link.cpp report.cpp)
target_link_libraries(multiplayer_common PUBLIC vegbake::vegbake)

foreach(side server client)
  add_executable(multiplayer_${side} ${side}.cpp)
  target_link_libraries(multiplayer_${side} PRIVATE multiplayer_common)
endforeach()
