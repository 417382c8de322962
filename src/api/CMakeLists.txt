# The public library. Whoever links it sees include/vegbake and nothing of the modules.
#
# With Ninja, the name "vegbake" on a command line is the program's file; build the library alone
# as src/api/all.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(vegbake STATIC ${sources})
add_library(vegbake::vegbake ALIAS vegbake)
vegbake_configure(vegbake)
target_include_directories(vegbake PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(vegbake PRIVATE vegbake_sync vegbake_placement vegbake_load)
