# An asset build that wants the program alone, on a machine with no compiler or development files.
cmake_minimum_required(VERSION 3.21)
project(pipeline LANGUAGES NONE)

find_package(vegbake 1 REQUIRED COMPONENTS program)
vegbake_add_world(foliage WORLD ${RULES})
