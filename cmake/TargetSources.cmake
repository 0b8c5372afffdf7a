# movenext_target_sources(<target> {PRIVATE|PUBLIC|INTERFACE} <file>... ...)
#
# Adds sources and headers that hold async functions to a target, and links movenext::runtime. The
# scope says who gets the lowered copy of a header; a source belongs to the target alone.
#
# A call only records its files. The rules are made when the top directory ends, since only then are
# each target's sources, properties and dependents known.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

include(${CMAKE_CURRENT_LIST_DIR}/Editor.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Headers.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Paths.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Rules.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/TargetGraph.cmake)

function(movenext_target_sources target)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "movenext_target_sources: there is no target named \"${target}\".")
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PRIVATE;PUBLIC;INTERFACE")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "movenext_target_sources: PRIVATE, PUBLIC or INTERFACE must come before the files.")
  endif()
  if(NOT arg_PRIVATE AND NOT arg_PUBLIC AND NOT arg_INTERFACE)
    return()
  endif()

  get_target_property(type ${target} TYPE)
  foreach(scope PRIVATE PUBLIC INTERFACE)
    foreach(name IN LISTS arg_${scope})
      if(name MATCHES "\\$<")
        message(FATAL_ERROR "movenext_target_sources: \"${name}\" is a generator expression.")
      endif()
      _movenext_is_source(is_source "${name}")
      if(is_source AND (scope STREQUAL "INTERFACE" OR type STREQUAL "INTERFACE_LIBRARY"))
        message(FATAL_ERROR "movenext_target_sources: only headers can be INTERFACE, not ${name}.")
      endif()
      set_property(TARGET ${target} APPEND PROPERTY _movenext_requests
                   ${scope} "${name}" "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
    endforeach()
  endforeach()

  get_property(known GLOBAL PROPERTY _movenext_targets)
  if(NOT known)
    _movenext_start()
  endif()
  if(NOT target IN_LIST known)
    _movenext_adopt(${target})
  endif()
endfunction()

function(_movenext_start)
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "movenext reads the compiler's flags from compile_commands.json, which the "
                        "${CMAKE_GENERATOR} generator does not write. Use Ninja or Makefiles.")
  endif()
  if(MOVENEXT_EXECUTABLE)
    set(tool "${MOVENEXT_EXECUTABLE}")
  elseif(TARGET movenext::movenext)
    set(tool movenext::movenext)
  else()
    message(FATAL_ERROR "This movenext has the runtime alone. Set MOVENEXT_EXECUTABLE to a "
                        "movenext program that runs on this machine.")
  endif()
  set_property(GLOBAL PROPERTY _movenext_tool "${tool}")
  # Deferred twice, so that it follows whatever else is deferred to the top directory.
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
                 CALL cmake_language DEFER CALL _movenext_finish)
endfunction()

function(_movenext_adopt target)
  set_property(GLOBAL APPEND PROPERTY _movenext_targets ${target})
  # Unlike target_link_libraries, this suits a project that uses either of its signatures.
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES movenext::runtime)
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL "INTERFACE_LIBRARY")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES movenext::runtime)
    set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  endif()
  _movenext_add_editor_directory(${target})
  _movenext_call_in_directory_of(${target} _movenext_add_inputs_target)
endfunction()

# A file may be listed before the rule that generates it, so its place is looked up last.
function(_movenext_locate_listed target)
  get_property(requests TARGET ${target} PROPERTY _movenext_requests)
  while(requests)
    list(POP_FRONT requests scope name source_dir binary_dir)
    _movenext_locate(file "${name}" ${target} "${source_dir}" "${binary_dir}")
    get_source_file_property(is_generated "${file}" TARGET_DIRECTORY ${target} GENERATED)
    if(NOT EXISTS "${file}" AND NOT is_generated)
      message(FATAL_ERROR "movenext_target_sources: ${target} lists a missing file:\n  ${file}")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY _movenext_listed "${file}")
    _movenext_is_source(is_source "${file}")
    if(NOT is_source AND NOT scope STREQUAL "PRIVATE")
      set_property(TARGET ${target} APPEND PROPERTY _movenext_public "${file}")
    endif()
  endwhile()
endfunction()

function(_movenext_finish)
  get_property(adopted GLOBAL PROPERTY _movenext_targets)
  foreach(target IN LISTS adopted)
    _movenext_locate_listed(${target})
    _movenext_find_headers(${target})
  endforeach()
  _movenext_all_targets(targets "${CMAKE_SOURCE_DIR}")
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(is_editor ${target} _movenext_is_editor)
    if(target IN_LIST adopted OR NOT (is_editor OR type MATCHES "UTILITY|INTERFACE_LIBRARY"))
      _movenext_add_rules(${target})
    endif()
  endforeach()
endfunction()

cmake_policy(POP)
