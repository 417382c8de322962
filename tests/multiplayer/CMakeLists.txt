if(NOT UNIX)
  return()
endif()

set(programs ${PROJECT_BINARY_DIR}/examples/multiplayer)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/multiplayer ${programs})
foreach(part common server client)
  vegbake_configure(multiplayer_${part})
endforeach()

vegbake_tests(multiplayer RUNS_PROGRAM)
add_dependencies(test_multiplayer multiplayer_server multiplayer_client)
target_compile_definitions(test_multiplayer PRIVATE EXAMPLE_PROGRAMS="$<TARGET_FILE_DIR:multiplayer_server>")
