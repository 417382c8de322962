# vegbake_add_world(<target> WORLD <rule file> [OUTPUT <instance file>] [CACHE_DIR <folder>]
#                   [OPTIONS <arguments>...] [DEPENDS <files or targets>...] [EXCLUDE_FROM_ALL])
#
# Adds a target that bakes a world whenever a file that the last bake read has changed. A bake that
# gives the same bytes leaves the instance file's time alone, so nothing that depends on it is rebuilt.
#
# WORLD is relative to the current source folder; OUTPUT (<target>.bin by default) and CACHE_DIR to the
# current build folder. The target's property VEGBAKE_OUTPUT holds the instance file's full path.
# The program is VEGBAKE_EXECUTABLE if that is set, or else vegbake::program, or else found on the path.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(vegbake_add_world target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXCLUDE_FROM_ALL" "WORLD;OUTPUT;CACHE_DIR" "OPTIONS;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 stray)
    message(FATAL_ERROR "vegbake_add_world(${target}): \"${stray}\" is no keyword; "
                        "the rule file follows WORLD, and vegbake's own arguments follow OPTIONS")
  elseif(NOT DEFINED arg_WORLD)
    message(FATAL_ERROR "vegbake_add_world(${target}): name the rule file, as in WORLD world.json")
  endif()

  if(TARGET vegbake::program AND NOT VEGBAKE_EXECUTABLE AND NOT CMAKE_CROSSCOMPILING)
    set(program "$<TARGET_FILE:vegbake::program>")
  else()
    find_program(VEGBAKE_EXECUTABLE vegbake REQUIRED DOC "The vegbake program that bakes worlds")
    set(program "${VEGBAKE_EXECUTABLE}")
  endif()

  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT "${target}.bin")
  endif()
  cmake_path(ABSOLUTE_PATH arg_WORLD NORMALIZE OUTPUT_VARIABLE world)
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
             OUTPUT_VARIABLE output)
  cmake_path(GET output PARENT_PATH folder)
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${target}.vegbake.d")
  set(bake "${program}" bake "${world}" --output "${output}" --quiet --depfile "${depfile}" ${arg_OPTIONS})
  if(DEFINED arg_CACHE_DIR)
    list(APPEND bake --cache "${arg_CACHE_DIR}")
  endif()
  set(make_folder "${CMAKE_COMMAND}" -E make_directory "${folder}")
  set(rule DEPENDS "${world}" "${program}" ${arg_DEPENDS} DEPFILE "${depfile}" COMMENT "Baking ${arg_WORLD}")

  if(CMAKE_GENERATOR MATCHES "Ninja")
    add_custom_command(OUTPUT "${output}" COMMAND ${make_folder} COMMAND ${bake} ${rule} VERBATIM)
  else()
    # Only Ninja remembers that it ran a command whose output kept its time. For the others a stamp does.
    set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.vegbake.stamp")
    list(APPEND bake --depfile-target "${stamp}")
    # CMake 3.25 adds each depfile to this list of the earlier ones, where a deleted input stays for ever.
    set(earlier_inputs "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/compiler_depend.internal")
    add_custom_command(OUTPUT "${stamp}" COMMAND ${make_folder} COMMAND ${bake}
                       COMMAND "${CMAKE_COMMAND}" -E rm -f "${earlier_inputs}"
                       COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}" ${rule} VERBATIM)
    add_custom_command(OUTPUT "${output}" DEPENDS "${stamp}" COMMAND ${make_folder}
                       COMMAND "${CMAKE_COMMAND}" "-DVEGBAKE_OUTPUT=${output}" "-DVEGBAKE_COMMAND=${bake}"
                               -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
                       COMMENT "" VERBATIM)
  endif()

  set(all ALL)
  if(arg_EXCLUDE_FROM_ALL)
    set(all)
  endif()
  add_custom_target(${target} ${all} DEPENDS "${output}")
  set_target_properties(${target} PROPERTIES VEGBAKE_OUTPUT "${output}")
endfunction()

# Run as a script by the rule above, this bakes an instance file that was deleted while its stamp stayed.
if(CMAKE_SCRIPT_MODE_FILE AND DEFINED VEGBAKE_COMMAND AND NOT EXISTS "${VEGBAKE_OUTPUT}")
  execute_process(COMMAND ${VEGBAKE_COMMAND} COMMAND_ERROR_IS_FATAL ANY)
endif()

cmake_policy(POP)
