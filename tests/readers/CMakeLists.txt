# The readers that need no other toolchain. ./dev test-readers adds C# and GDScript.
add_executable(dump_with_c_reader dump.c)
set_target_properties(dump_with_c_reader PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
target_include_directories(dump_with_c_reader PRIVATE ${PROJECT_SOURCE_DIR}/include)
if(NOT MSVC)
  target_compile_options(dump_with_c_reader PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                                    $<$<BOOL:${VEGBAKE_WERROR}>:-Werror>)
  target_link_libraries(dump_with_c_reader PRIVATE m)
endif()

add_test(NAME "readers: C and Python decode what the program does and refuse damage"
         COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/examples/python
                 ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/compare.py $<TARGET_FILE:vegbake_program>
                 13 "C='$<TARGET_FILE:dump_with_c_reader>'"
                 "Python='${Python3_EXECUTABLE}' '${CMAKE_CURRENT_SOURCE_DIR}/dump.py'")
