# Listed sources are lowered before the build. Any other source that includes an async header is
# compiled through `movenext compile`, which lowers and redirects headers in the same way.
#
# A target with such headers passes on the definition MOVENEXT_ASYNC_HEADERS. So a generator
# expression finds all their users, even when the target has been installed and imported.

function(_movenext_add_launchers)
  get_property(tool GLOBAL PROPERTY _movenext_tool)
  if(TARGET "${tool}")
    set(tool "$<TARGET_FILE:${tool}>")
  endif()
  get_property(owners GLOBAL PROPERTY _movenext_header_owners)
  _movenext_all_targets(targets "${CMAKE_SOURCE_DIR}")
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(is_editor ${target} _movenext_is_editor)
    if(NOT is_editor AND NOT type MATCHES "UTILITY|INTERFACE_LIBRARY")
      _movenext_add_launcher(${target} "${tool}" "${owners}")
    endif()
  endforeach()
endfunction()

function(_movenext_add_launcher target tool owners)
  # A target that lists nothing takes the options of the nearest whose headers it uses.
  get_property(adopted GLOBAL PROPERTY _movenext_targets)
  set(candidates ${target})
  if(owners)
    _movenext_linked_targets(linked ${target})
    list(APPEND candidates ${linked})
  endif()
  get_property(options TARGET ${target} PROPERTY MOVENEXT_OPTIONS)
  foreach(candidate IN LISTS candidates)
    if(candidate IN_LIST owners OR (candidate STREQUAL target AND target IN_LIST adopted))
      get_property(files TARGET ${candidate} PROPERTY _movenext_option_files)
      list(TRANSFORM files PREPEND @ OUTPUT_VARIABLE responses)
      list(TRANSFORM files PREPEND --depend=)
      list(PREPEND options ${responses} ${files})
      add_dependencies(${target} ${candidate}_movenext)
      break()
    endif()
  endforeach()

  set(is_needed "$<IN_LIST:MOVENEXT_ASYNC_HEADERS,$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>>")
  get_target_property(always ${target} _movenext_needs_launcher)
  if(always)
    set(is_needed 1)
  endif()
  list(PREPEND options "${tool}" compile)
  get_property(others TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
  # An empty item would become an empty word of the command, so the separator is conditional too.
  if(others)
    string(APPEND options ";")
  endif()
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
               "$<${is_needed}:${options}>${others}")
  # compile_commands.json has the originals, and editors need this for them. The launcher drops it.
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
               "$<$<AND:$<COMPILE_LANGUAGE:CXX>,${is_needed}>:-DMOVENEXT_EDITOR>")
endfunction()
