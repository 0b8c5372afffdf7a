# The compiler sees only copies, so compile_commands.json would have nothing for the files that
# people edit. <target>_movenext_editor is never built, and gives each original an entry.

function(_movenext_add_editor_target target)
  add_library(${target}_movenext_editor OBJECT EXCLUDE_FROM_ALL)
  set_target_properties(${target}_movenext_editor PROPERTIES
    _movenext_is_editor ON EXPORT_COMPILE_COMMANDS ON UNITY_BUILD OFF AUTOMOC OFF AUTOUIC OFF
    AUTORCC OFF)
endfunction()

# A header gets an entry only if its LANGUAGE is set, which holds for a whole directory. In one of
# its own, that cannot make another target compile the header.
function(_movenext_add_editor_directory target)
  get_target_property(binary_dir ${target} BINARY_DIR)
  add_subdirectory("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/editor"
                   "${binary_dir}/${target}.movenext/editor" EXCLUDE_FROM_ALL)
endfunction()

function(_movenext_describe_to_editor target)
  set(editor ${target}_movenext_editor)
  get_target_property(type ${target} TYPE)
  set(prefix "")
  if(type STREQUAL "INTERFACE_LIBRARY")
    set(prefix INTERFACE_)
  else()
    foreach(property COMPILE_FLAGS CXX_EXTENSIONS CXX_STANDARD)
      get_property(value TARGET ${target} PROPERTY ${property})
      set_property(TARGET ${editor} PROPERTY ${property} ${value})
    endforeach()
  endif()
  foreach(property COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS INCLUDE_DIRECTORIES
                   PRECOMPILE_HEADERS)
    set_property(TARGET ${editor} PROPERTY ${property}
                 "$<TARGET_PROPERTY:${target},${prefix}${property}>")
  endforeach()
  get_target_property(source_dir ${target} SOURCE_DIR)
  get_directory_property(definitions DIRECTORY "${source_dir}" COMPILE_DEFINITIONS)
  set_property(TARGET ${editor} APPEND PROPERTY COMPILE_DEFINITIONS ${definitions} MOVENEXT_EDITOR)

  set_property(TARGET ${editor} APPEND PROPERTY SOURCES ${ARGN})
  foreach(file IN LISTS ARGN)
    _movenext_copy_source_properties(${target} "${file}" ${editor} "${file}")
    set_property(SOURCE "${file}" TARGET_DIRECTORY ${editor} PROPERTY LANGUAGE CXX)
    _movenext_is_source(is_source "${file}")
    if(NOT is_source)
      set_property(SOURCE "${file}" TARGET_DIRECTORY ${editor} PROPERTY COMPILE_OPTIONS -xc++-header)
    endif()
  endforeach()
endfunction()
