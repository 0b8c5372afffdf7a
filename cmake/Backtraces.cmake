# A call of async_backtrace() anywhere in a program needs descriptions of all its async functions.
# So each target of such a program has <target>_movenext_backtraces, which searches its text and
# leaves a response file for the commands that lower.

# A target, and all that is linked into it.
function(_movenext_parts_of out target)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  string(REGEX MATCHALL "TARGET_OBJECTS:[^$>]+" objects "${sources}")
  list(TRANSFORM objects REPLACE "^TARGET_OBJECTS:" "")
  _movenext_linked_targets(linked ${target} ALSO_PRIVATE)
  set(${out} ${target} ${objects} ${linked} PARENT_SCOPE)
endfunction()

# Records, for each given target, the searches whose results it is lowered with. It must run while
# the targets still have their original sources.
function(_movenext_add_backtrace_searches)
  _movenext_all_targets(all "${CMAKE_SOURCE_DIR}")
  foreach(target IN LISTS ARGN)
    set(parts_with_${target} "")
  endforeach()
  foreach(whole IN LISTS all)
    get_target_property(type ${whole} TYPE)
    if(NOT type MATCHES "EXECUTABLE|SHARED|MODULE" AND NOT whole IN_LIST ARGN)
      continue()
    endif()
    _movenext_parts_of(parts ${whole})
    foreach(target IN LISTS ARGN)
      if(target IN_LIST parts)
        list(APPEND parts_with_${target} ${parts})
      endif()
    endforeach()
  endforeach()

  set(searched "")
  foreach(target IN LISTS ARGN)
    list(REMOVE_DUPLICATES parts_with_${target})
    foreach(part IN LISTS parts_with_${target})
      if(part IN_LIST all AND NOT part IN_LIST searched)
        list(APPEND searched ${part})
        _movenext_add_backtrace_search(${part})
      endif()
      if(TARGET ${part}_movenext_backtraces)
        _movenext_work_directory(work ${part})
        set_property(TARGET ${target} APPEND PROPERTY _movenext_searches ${part}_movenext_backtraces)
        set_property(TARGET ${target} APPEND PROPERTY _movenext_option_files
                     "${work}/_movenext/backtraces")
      endif()
    endforeach()
  endforeach()
endfunction()

# The input of `movenext find-backtraces`, or nothing for a target without sources. It leaves out
# what the build makes, which may have to wait for the very files that are to be lowered.
function(_movenext_search_table out target)
  get_target_property(source_dir ${target} SOURCE_DIR)
  get_target_property(binary_dir ${target} BINARY_DIR)
  get_property(names TARGET ${target} PROPERTY SOURCES)
  get_property(listed TARGET ${target} PROPERTY _movenext_listed)
  list(TRANSFORM names REPLACE "^\\$<.*:|>+$" "")
  list(FILTER names EXCLUDE REGEX "\\$<")
  set(table "")
  foreach(name IN LISTS names listed)
    _movenext_locate(file "${name}" ${target} "${source_dir}" "${binary_dir}")
    get_source_file_property(is_generated "${file}" TARGET_DIRECTORY ${target} GENERATED)
    if(is_generated)
      string(APPEND table "generated ${file}\n")
    else()
      string(APPEND table "source ${file}\n")
    endif()
  endforeach()
  if(table)
    # A library that is built for release is not slowed down for the sake of its tests.
    string(APPEND table "$<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:simulations\n>")
    _movenext_include_directories(directories ${target})
    foreach(directory IN LISTS directories)
      cmake_path(IS_PREFIX CMAKE_SOURCE_DIR "${directory}" NORMALIZE is_in_project)
      cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${directory}" NORMALIZE is_in_build)
      if(is_in_project AND (NOT is_in_build OR CMAKE_BINARY_DIR STREQUAL CMAKE_SOURCE_DIR)
         AND NOT directory MATCHES "\\$<")
        string(APPEND table "directory ${directory}\n")
      endif()
    endforeach()
  endif()
  set(${out} "${table}" PARENT_SCOPE)
endfunction()

function(_movenext_add_backtrace_search target)
  _movenext_search_table(table ${target})
  if(NOT table)
    return()
  endif()
  get_property(tool GLOBAL PROPERTY _movenext_tool)
  _movenext_work_directory(work ${target})
  set(result "${work}/_movenext/backtraces")
  file(GENERATE OUTPUT "${result}.sources" CONTENT "${table}")
  _movenext_forget_depfiles(forget ${target}_movenext_backtraces)
  add_custom_command(OUTPUT "${result}.stamp" BYPRODUCTS "${result}"
    COMMAND "${tool}" find-backtraces "${result}.sources" -o "${result}"
            --stamp "${result}.stamp" --depfile "${result}.d"
    ${forget}
    DEPENDS "${tool}" "${result}.sources"
    DEPFILE "${result}.d"
    COMMENT "Looking for async_backtrace in ${target}"
    VERBATIM)
  add_custom_target(${target}_movenext_backtraces DEPENDS "${result}.stamp")
endfunction()
