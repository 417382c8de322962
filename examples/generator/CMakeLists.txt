# The examples' maps are committed. This is the program that made them.
include(Embed)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(make_example ${sources})
vegbake_configure(make_example)
vegbake_embed(make_example island_species_json ../island/species.json)
target_link_libraries(make_example PRIVATE vegbake_core vegbake_io vegbake_image)
set_target_properties(make_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
