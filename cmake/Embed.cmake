# Compiles files into the program, so that it needs nothing beside it.

# vegbake_embed(target function file)
#
# Adds a source to `target` that defines `std::string_view vegbake::impl::<function>()`, which returns
# the bytes of `file`. Whoever calls the function declares it. Call this in the folder that makes the target.
function(vegbake_embed target function file)
  get_filename_component(file ${file} ABSOLUTE)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${function}.cpp)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -Dfunction=${function} -Dfile=${file} -Dsource=${source}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding ${file}" VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()

# The build runs this same file as a script to write that source.
if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  # An array, because compilers limit the length of a string literal.
  file(READ "${file}" hex HEX)
  string(REPEAT "." 48 row)
  string(REGEX REPLACE "(${row})" "\\1\n" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
  file(WRITE "${source}" "// Written by cmake/Embed.cmake.
#include <string_view>

namespace vegbake::impl {

static const unsigned char ${function}_bytes[] = {
${bytes}0};

std::string_view ${function}() {
    return {reinterpret_cast<const char*>(${function}_bytes), sizeof ${function}_bytes - 1};
}

}  // namespace vegbake::impl
")
endif()
