# A target's listed sources leave the runtime's shared functions to one more source, which has the
# target's flags. Only a source that would compile the very same functions does so. The tool knows
# that, and writes a request for each, which is otherwise empty. Without any, that source is too.

function(_movenext_share_runtime target)
  set(sharers "")
  foreach(file IN LISTS ARGN)
    _movenext_is_source(is_source "${file}")
    _movenext_own_properties(own_flags ${target} "${file}")
    if(is_source AND NOT own_flags)
      list(APPEND sharers "${file}")
    endif()
  endforeach()
  # The source takes as long to compile as three others save.
  list(LENGTH sharers count)
  get_target_property(precompiles ${target} _movenext_precompiles)
  if(count LESS 4 OR precompiles)
    return()
  endif()
  set_property(TARGET ${target} PROPERTY _movenext_sharers "${sharers}")

  set(text "")
  foreach(file IN LISTS sharers)
    _movenext_runtime_request(request ${target} "${file}")
    cmake_path(GET request FILENAME name)
    string(APPEND text "#include \"${name}\"\n")
  endforeach()
  string(APPEND text "#if defined(MOVENEXT_COMPILED_ELSEWHERE)\n"
                     "#include <movenext/precompiled.hpp>\nMOVENEXT_COMPILE_RUNTIME\n#endif\n")
  _movenext_work_directory(work ${target})
  set(source "${work}/_movenext/runtime/movenext_runtime.cpp")
  file(GENERATE OUTPUT "${source}" CONTENT "${text}")
  _movenext_each_config(paths "${source}")
  # It lacks any pragmas by which the others turn warnings off.
  set_source_files_properties(${paths} TARGET_DIRECTORY ${target}
                              PROPERTIES GENERATED ON SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -w)
  set_property(TARGET ${target} APPEND PROPERTY SOURCES "${source}")
endfunction()

# Empty for a source that takes no part.
function(_movenext_runtime_request out target file)
  set(${out} "" PARENT_SCOPE)
  get_property(sharers TARGET ${target} PROPERTY _movenext_sharers)
  if(file IN_LIST sharers)
    _movenext_work_directory(work ${target})
    string(MD5 name "${file}")
    set(${out} "${work}/_movenext/runtime/${name}.h" PARENT_SCOPE)
  endif()
endfunction()
