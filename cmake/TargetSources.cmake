# movenext_target_sources(<target> {PRIVATE|PUBLIC|INTERFACE} <file>... ...)
#
# Adds sources and headers that hold async functions to a target, and links movenext::runtime. The
# scope says who may include a header; a source belongs to the target alone.
#
# A call only records its files. The rules are made when the top directory ends, since only then are
# each target's sources, properties and dependents known.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

include(${CMAKE_CURRENT_LIST_DIR}/Backtraces.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Editor.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Launcher.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Paths.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Precompiling.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Rules.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/SharedRuntime.cmake)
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
      if(NOT is_source AND NOT scope STREQUAL "INTERFACE")
        set_property(TARGET ${target} PROPERTY _movenext_needs_launcher ON)
      endif()
      if(NOT is_source AND NOT scope STREQUAL "PRIVATE")
        _movenext_offer_headers(${target})
      endif()
      set_property(TARGET ${target} APPEND PROPERTY _movenext_requests
                   "${name}" "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
    endforeach()
  endforeach()

  get_property(known GLOBAL PROPERTY _movenext_targets)
  if(NOT known)
    _movenext_require_tool()
  endif()
  if(NOT target IN_LIST known)
    _movenext_adopt(${target})
  endif()
endfunction()

function(_movenext_find_tool)
  if(MOVENEXT_EXECUTABLE)
    set_property(GLOBAL PROPERTY _movenext_tool "${MOVENEXT_EXECUTABLE}")
  elseif(TARGET movenext::movenext)
    set_property(GLOBAL PROPERTY _movenext_tool movenext::movenext)
  endif()
endfunction()

function(_movenext_require_tool)
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "movenext reads the compiler's flags from compile_commands.json, which the "
                        "${CMAKE_GENERATOR} generator does not write. Use Ninja or Makefiles.")
  endif()
  _movenext_find_tool()
  get_property(tool GLOBAL PROPERTY _movenext_tool)
  if(NOT tool)
    message(FATAL_ERROR "This movenext has the runtime alone. Set MOVENEXT_EXECUTABLE to a "
                        "movenext program that runs on this machine.")
  endif()
endfunction()

function(_movenext_offer_headers target)
  get_property(owners GLOBAL PROPERTY _movenext_header_owners)
  if(NOT target IN_LIST owners)
    set_property(GLOBAL APPEND PROPERTY _movenext_header_owners ${target})
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
                 MOVENEXT_ASYNC_HEADERS)
  endif()
endfunction()

function(_movenext_adopt target)
  set_property(GLOBAL APPEND PROPERTY _movenext_targets ${target})
  set_property(TARGET ${target} PROPERTY _movenext_shared_options ${MOVENEXT_OPTIONS})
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
    list(POP_FRONT requests name source_dir binary_dir)
    _movenext_locate(file "${name}" ${target} "${source_dir}" "${binary_dir}")
    get_source_file_property(is_generated "${file}" TARGET_DIRECTORY ${target} GENERATED)
    if(NOT EXISTS "${file}" AND NOT is_generated)
      message(FATAL_ERROR "movenext_target_sources: ${target} lists a missing file:\n  ${file}")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY _movenext_listed "${file}")
  endwhile()
endfunction()

function(_movenext_finish)
  get_property(adopted GLOBAL PROPERTY _movenext_targets)
  foreach(target IN LISTS adopted)
    _movenext_locate_listed(${target})
  endforeach()
  if(adopted)
    _movenext_add_backtrace_searches(${adopted})
  endif()
  foreach(target IN LISTS adopted)
    _movenext_add_rules(${target})
  endforeach()
  get_property(tool GLOBAL PROPERTY _movenext_tool)
  if(tool AND CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    _movenext_add_launchers()
  endif()
endfunction()

# A project that lists nothing may still import a library with async headers. The call is deferred
# twice, so that it follows whatever else is deferred to the top directory.
_movenext_find_tool()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
               CALL cmake_language DEFER CALL _movenext_finish)

cmake_policy(POP)
