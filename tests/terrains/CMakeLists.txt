foreach(terrain jme_mountains urho3d)
  set(name "terrains: ${terrain} keeps every limit by an independent check")
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/check_terrain.py
                                $<TARGET_FILE:vegbake_program> ${VEGBAKE_TEST_DATA}/terrains/${terrain})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endforeach()
