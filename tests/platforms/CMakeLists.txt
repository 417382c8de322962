# This build's share of ./dev test-platforms.
add_executable(platform_probe probe.cpp)
vegbake_configure(platform_probe)
target_link_libraries(platform_probe PRIVATE vegbake::vegbake vegbake_bake vegbake_load)

add_test(NAME "platforms: the world that uses every feature has the pinned hash"
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/check.py "this='$<TARGET_FILE:platform_probe>'"
                 --program "this='$<TARGET_FILE:vegbake_program>'")
add_test(NAME "platforms: the pinned world uses every feature"
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/coverage_test.py $<TARGET_FILE:vegbake_program>)
