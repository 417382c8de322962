# To add a fuzz target, write NAME_fuzzer.cpp here. It defines
#
#     extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
#
# which catches vegbake::Error and nothing else, checks what it can with `ensure`, and returns 0.
# Keep the rest of the file in an anonymous namespace. It may use any of the library's modules.
#
# Give it a few small valid inputs: the files in seeds/NAME/, and any that a line such as
#
#     // Seeds: tests/fixtures/maps/*.png
#
# matches from the top of the checkout. NAME.dict, if there is one, is a libFuzzer dictionary.
#
# ctest then runs `test_fuzz NAME`, a quick pass over seeded mutations that needs no libFuzzer, and
# `./dev fuzz NAME` runs the real thing. Once mended, add what it found to seeds/NAME/.

option(VEGBAKE_FUZZ "Build a libFuzzer program for each fuzz target; ./dev fuzz does this" OFF)

list(TRANSFORM library_modules PREPEND vegbake_ OUTPUT_VARIABLE fuzzed)
list(APPEND fuzzed vegbake_bake vegbake_export vegbake_fit)

# The viewer is optional, but this one of its files needs only the library.
add_library(edits_text STATIC ${PROJECT_SOURCE_DIR}/src/tool/viewer/edits_text.cpp)
vegbake_configure(edits_text)
target_include_directories(edits_text PUBLIC ${PROJECT_SOURCE_DIR}/src/tool)
target_link_libraries(edits_text PUBLIC vegbake_load)
list(APPEND fuzzed edits_text)

file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(entries)
foreach(source IN LISTS sources)
  get_filename_component(program ${source} NAME_WE)
  string(REGEX REPLACE "_fuzzer$" "" name ${program})
  string(APPEND entries " X(${name})")

  file(STRINGS ${source} patterns REGEX "^// Seeds: ")
  list(TRANSFORM patterns REPLACE "^// Seeds: " "${PROJECT_SOURCE_DIR}/")
  file(GLOB seeds LIST_DIRECTORIES false CONFIGURE_DEPENDS seeds/${name}/* ${patterns})
  add_test(NAME "fuzz: ${name} survives seeded mutations" COMMAND test_fuzz ${name} ${seeds})

  if(VEGBAKE_FUZZ)
    add_executable(${program} ${source})
    vegbake_configure(${program})
    target_link_libraries(${program} PRIVATE ${fuzzed} -fsanitize=fuzzer)
    file(COPY ${seeds} DESTINATION ${name}/corpus NO_SOURCE_PERMISSIONS)
  else()
    set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS LLVMFuzzerTestOneInput=fuzz_${name})
  endif()
endforeach()

if(NOT VEGBAKE_FUZZ)
  add_executable(test_fuzz quick_pass.cpp ${sources})
  vegbake_configure(test_fuzz)
  target_link_libraries(test_fuzz PRIVATE ${fuzzed})
  set_source_files_properties(quick_pass.cpp PROPERTIES COMPILE_DEFINITIONS "VEGBAKE_FUZZ_TARGETS=${entries}")
endif()
