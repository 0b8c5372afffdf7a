# The build rules. Two custom targets run before a target that has async functions, besides those of
# Backtraces.cmake:
#
#   <target>_movenext_inputs   generates its headers, and takes its flags from compile_commands.json
#   <target>_movenext          lowers or copies each file
#
# Each command renews a stamp, and leaves a file that has not changed alone. They are targets of
# their own because Make looks at a time stamp only once in each.

# Must run in the target's directory, where the rules for its generated files are.
function(_movenext_add_inputs_target target)
  get_property(tool GLOBAL PROPERTY _movenext_tool)
  _movenext_work_directory(work ${target})
  set(database "${CMAKE_BINARY_DIR}/compile_commands.json")
  set(selected "${work}/_movenext/compile_commands.json")
  _movenext_make_parent_directory("${selected}")
  add_custom_command(OUTPUT "${selected}.stamp" BYPRODUCTS "${selected}"
    COMMAND "${tool}" select-flags "${database}" "${work}" -o "${selected}"
            --stamp "${selected}.stamp"
    DEPENDS "${tool}" "${database}"
    COMMENT "Reading the flags of ${target}"
    VERBATIM)
  add_custom_target(${target}_movenext_inputs DEPENDS "${selected}.stamp")
endfunction()

function(_movenext_add_rules target)
  get_property(listed TARGET ${target} PROPERTY _movenext_listed)
  _movenext_visible_headers(headers copies owners ${target})
  if(NOT listed AND NOT headers)
    return()
  endif()
  list(REMOVE_DUPLICATES listed)
  _movenext_work_directory(work ${target})
  _movenext_take_sources(plain unlisted generated ${target} "${listed}" "${headers}")
  _movenext_describe_to_editor(${target} ${listed} ${plain})
  if(listed)
    _movenext_order_inputs(${target} ${generated} ${listed})
  endif()

  set(table "")
  foreach(header copy IN ZIP_LISTS headers copies)
    string(APPEND table "${header}\n${copy}\n")
  endforeach()
  file(GENERATE OUTPUT "${work}/_movenext/redirects" CONTENT "${table}")
  get_target_property(type ${target} TYPE)
  set(forwarders "")
  if(headers AND NOT type STREQUAL "INTERFACE_LIBRARY")
    set(forwarders "${work}/_movenext/include")
    _movenext_write_forwarders(${target} "${forwarders}" "${headers}" "${copies}")
    target_include_directories(${target} BEFORE PRIVATE "${forwarders}")
  endif()

  get_property(own_headers TARGET ${target} PROPERTY _movenext_headers)
  if(own_headers)
    _movenext_add_header_flags(${target})
  endif()
  set(files ${listed} ${own_headers} ${plain})
  list(REMOVE_DUPLICATES files)
  set(stamps "")
  foreach(file IN LISTS files)
    _movenext_copy_path(copy ${target} "${file}")
    _movenext_make_parent_directory("${copy}")
    if(file IN_LIST listed)
      _movenext_add_lower_command(${target} "${file}" "${copy}")
    else()
      _movenext_add_copy_command(${target} "${file}" "${copy}")
    endif()
    if(NOT file IN_LIST own_headers)
      _movenext_compile_copy(${target} "${file}" "${copy}" ${forwarders})
    endif()
    list(APPEND stamps "${copy}.stamp")
  endforeach()

  if(unlisted)
    _movenext_require_plain("${work}/_movenext/plain.stamp" ${target} ${unlisted})
    list(APPEND stamps "${work}/_movenext/plain.stamp")
  endif()

  add_custom_target(${target}_movenext DEPENDS ${stamps})
  if(listed)
    get_property(searches TARGET ${target} PROPERTY _movenext_searches)
    add_dependencies(${target}_movenext ${target}_movenext_inputs ${searches})
  endif()
  list(TRANSFORM owners APPEND _movenext)
  add_dependencies(${target} ${target}_movenext ${owners})
endfunction()

# Removes from the target the originals that copies replace. Returns the plain sources among them,
# all the plain sources, and the target's generated files.
function(_movenext_take_sources plain_out unlisted_out generated_out target listed headers)
  get_target_property(source_dir ${target} SOURCE_DIR)
  get_target_property(binary_dir ${target} BINARY_DIR)
  get_property(names TARGET ${target} PROPERTY SOURCES)
  set(kept "")
  set(plain "")
  set(unlisted "")
  set(generated "")
  set(depth 0)
  foreach(name IN LISTS names)
    # A generator expression may span several items of the list.
    if(depth GREATER 0 OR name MATCHES "\\$<")
      string(REGEX MATCHALL "\\$<" opened "${name}")
      string(REGEX MATCHALL ">" closed "${name}")
      list(LENGTH opened opened)
      list(LENGTH closed closed)
      math(EXPR depth "${depth} + ${opened} - ${closed}")
      list(APPEND kept "${name}")
      continue()
    endif()
    _movenext_locate(file "${name}" ${target} "${source_dir}" "${binary_dir}")
    _movenext_is_source(is_source "${file}")
    get_source_file_property(is_generated "${file}" TARGET_DIRECTORY ${target} GENERATED)
    get_source_file_property(is_skipped "${file}" TARGET_DIRECTORY ${target} HEADER_FILE_ONLY)
    get_property(language SOURCE "${file}" TARGET_DIRECTORY ${target} PROPERTY LANGUAGE)
    set(needs_copy FALSE)
    if(is_source AND file IN_LIST listed)
      continue()
    elseif(is_generated)
      list(APPEND generated "${file}")
    elseif(is_source AND language STREQUAL "CXX" AND NOT is_skipped)
      if(EXISTS "${file}")
        list(APPEND unlisted "${file}")
      endif()
      if(headers)
        _movenext_needs_copy(needs_copy ${target} "${file}" "${headers}")
      endif()
    endif()
    if(needs_copy)
      list(APPEND plain "${file}")
    else()
      list(APPEND kept "${name}")
    endif()
  endforeach()
  set_property(TARGET ${target} PROPERTY SOURCES "${kept}")
  set(${plain_out} "${plain}" PARENT_SCOPE)
  set(${unlisted_out} "${unlisted}" PARENT_SCOPE)
  set(${generated_out} "${generated}" PARENT_SCOPE)
endfunction()

# Makes lowering wait for the given files, and for all else that compiling the target waits for.
function(_movenext_order_inputs target)
  foreach(file IN LISTS ARGN)
    get_property(needed SOURCE "${file}" TARGET_DIRECTORY ${target} PROPERTY OBJECT_DEPENDS)
    set_property(TARGET ${target}_movenext_inputs APPEND PROPERTY SOURCES "${file}" ${needed})
  endforeach()
  _movenext_prerequisites(prerequisites ${target})
  if(prerequisites)
    add_dependencies(${target}_movenext_inputs ${prerequisites})
  endif()
endfunction()

# A header is never compiled, so an empty source shows the flags that it would have.
function(_movenext_add_header_flags target)
  _movenext_work_directory(work ${target})
  set(compiled_in ${target})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    set(compiled_in ${target}_movenext_editor)
  endif()
  _movenext_each_config(stubs "${work}/_movenext/header_flags.cpp")
  foreach(stub IN LISTS stubs)
    file(CONFIGURE OUTPUT "${stub}" CONTENT "// Headers are lowered with this file's flags.\n")
  endforeach()
  set_property(SOURCE ${stubs} TARGET_DIRECTORY ${compiled_in}
               PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  set_property(TARGET ${compiled_in} APPEND PROPERTY SOURCES "${work}/_movenext/header_flags.cpp")
endfunction()

# With Makefiles, CMake adds each new depfile to a record of the old ones, so a header that was
# deleted would stay a missing prerequisite for ever. This gives a command that clears the record.
function(_movenext_forget_depfiles out custom_target)
  set(${out} "" PARENT_SCOPE)
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(${out} COMMAND "${CMAKE_COMMAND}" -E rm -f
        "${CMAKE_BINARY_DIR}/CMakeFiles/${custom_target}.dir/compiler_depend.internal" PARENT_SCOPE)
  endif()
endfunction()

function(_movenext_add_lower_command target file copy)
  get_property(tool GLOBAL PROPERTY _movenext_tool)
  _movenext_work_directory(work ${target})
  set(state "${work}/_movenext")
  _movenext_is_source(is_source "${file}")
  set(compiled "${copy}")
  if(NOT is_source)
    set(compiled "${state}/header_flags.cpp")
  endif()
  _movenext_forget_depfiles(forget ${target}_movenext)
  get_property(searches TARGET ${target} PROPERTY _movenext_search_results)
  list(TRANSFORM searches PREPEND @ OUTPUT_VARIABLE response_files)
  get_property(shared_options TARGET ${target} PROPERTY _movenext_shared_options)
  get_property(own_options TARGET ${target} PROPERTY MOVENEXT_OPTIONS)
  file(RELATIVE_PATH name "${CMAKE_SOURCE_DIR}" "${file}")
  add_custom_command(OUTPUT "${copy}.stamp" BYPRODUCTS "${copy}"
    COMMAND "${tool}" "${file}" -o "${copy}" --stamp "${copy}.stamp" --depfile "${copy}.d"
            -p "${state}" --flags-of "${compiled}" "--drop-flag=-I${state}/include"
            --redirects "${state}/redirects" ${response_files} ${shared_options} ${own_options}
    ${forget}
    DEPENDS "${tool}" "${file}" "${state}/compile_commands.json" "${state}/redirects" ${searches}
    DEPFILE "${copy}.d"
    COMMENT "Lowering ${name}"
    VERBATIM)
endfunction()

function(_movenext_add_copy_command target file copy)
  get_property(tool GLOBAL PROPERTY _movenext_tool)
  _movenext_work_directory(work ${target})
  file(RELATIVE_PATH name "${CMAKE_SOURCE_DIR}" "${file}")
  add_custom_command(OUTPUT "${copy}.stamp" BYPRODUCTS "${copy}"
    COMMAND "${tool}" copy "${file}" -o "${copy}" --stamp "${copy}.stamp"
            --redirects "${work}/_movenext/redirects"
    DEPENDS "${tool}" "${file}" "${work}/_movenext/redirects"
    COMMENT "Redirecting the includes of ${name}"
    VERBATIM)
endfunction()

# The compiler would ignore an [[async]] in one of the given sources.
function(_movenext_require_plain stamp target)
  get_property(tool GLOBAL PROPERTY _movenext_tool)
  list(TRANSFORM ARGN REPLACE "[\\\"]" "\\\\\\0" OUTPUT_VARIABLE escaped)
  list(JOIN escaped "\"\n\"" escaped)
  file(GENERATE OUTPUT "${stamp}.sources" CONTENT "\"${escaped}\"\n")
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${tool}" require-plain "@${stamp}.sources"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS "${tool}" "${stamp}.sources" ${ARGN}
    COMMENT "Checking the unlisted sources of ${target}"
    VERBATIM)
endfunction()

# Gives `to`, in the directory of `to_target`, the properties of a source of `target`.
function(_movenext_copy_source_properties target file to_target to)
  set(configs ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
  list(TRANSFORM configs TOUPPER)
  list(TRANSFORM configs PREPEND COMPILE_DEFINITIONS_)
  foreach(property COMPILE_DEFINITIONS ${configs} COMPILE_FLAGS COMPILE_OPTIONS GENERATED
                   INCLUDE_DIRECTORIES OBJECT_DEPENDS SKIP_PRECOMPILE_HEADERS)
    get_property(value SOURCE "${file}" TARGET_DIRECTORY ${target} PROPERTY ${property})
    if(NOT "${value}" MATCHES "^0?$")
      set_property(SOURCE ${to} TARGET_DIRECTORY ${to_target} PROPERTY ${property} "${value}")
    endif()
  endforeach()
endfunction()

# Any further argument is an include directory that comes before all others.
function(_movenext_compile_copy target file copy)
  _movenext_each_config(paths "${copy}")
  _movenext_copy_source_properties(${target} "${file}" ${target} "${paths}")
  set_source_files_properties(${paths} TARGET_DIRECTORY ${target}
                              PROPERTIES GENERATED ON LANGUAGE CXX SKIP_UNITY_BUILD_INCLUSION ON)
  if(ARGN)
    get_property(own SOURCE "${file}" TARGET_DIRECTORY ${target} PROPERTY INCLUDE_DIRECTORIES)
    set_property(SOURCE ${paths} TARGET_DIRECTORY ${target}
                 PROPERTY INCLUDE_DIRECTORIES ${ARGN} ${own})
  endif()
  set_property(TARGET ${target} APPEND PROPERTY SOURCES "${copy}")

  # GCC 12 takes a source that starts with #line for a header, where this warning applies.
  set_property(SOURCE ${paths} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
               $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

  # The tool cannot redirect an #include whose name comes from a macro.
  _movenext_read_includes(names computed "${file}")
  if(computed)
    cmake_path(GET file PARENT_PATH directory)
    set_property(SOURCE ${paths} TARGET_DIRECTORY ${target}
                 APPEND PROPERTY COMPILE_OPTIONS "-iquote${directory}")
  endif()
endfunction()
