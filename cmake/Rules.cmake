# The build rules. Three custom targets run before a target that has async functions, besides those
# of Backtraces.cmake:
#
#   <target>_movenext_inputs   generates its files
#   <target>_movenext_flags    takes its flags from compile_commands.json
#   <target>_movenext          lowers each listed source, together with its headers
#
# Each command renews a stamp, and leaves a file that has not changed alone. They are targets of
# their own because Make looks at a time stamp only once in each.

# Must run in the target's directory, where the rules for its generated files are.
function(_movenext_add_inputs_target target)
  add_custom_target(${target}_movenext_inputs)
endfunction()

function(_movenext_add_flags_target target)
  get_property(tool GLOBAL PROPERTY _movenext_tool)
  _movenext_work_directory(work ${target})
  set(database "${CMAKE_BINARY_DIR}/compile_commands.json")
  set(selected "${work}/_movenext/compile_commands.json")
  add_custom_command(OUTPUT "${selected}.stamp" BYPRODUCTS "${selected}"
    COMMAND "${tool}" select-flags "${database}" "${work}" -o "${selected}"
            --stamp "${selected}.stamp"
    DEPENDS "${tool}" "${database}"
    COMMENT "Reading the flags of ${target}"
    VERBATIM)
  add_custom_target(${target}_movenext_flags DEPENDS "${selected}.stamp")
  add_dependencies(${target}_movenext ${target}_movenext_flags)
endfunction()

function(_movenext_write_response_file path)
  list(TRANSFORM ARGN REPLACE "[\\\"]" "\\\\\\0")
  list(TRANSFORM ARGN REPLACE ".+" "\"\\0\"\n")
  list(JOIN ARGN "" text)
  file(GENERATE OUTPUT "${path}" CONTENT "${text}")
endfunction()

function(_movenext_add_rules target)
  get_property(tool GLOBAL PROPERTY _movenext_tool)
  _movenext_work_directory(work ${target})
  get_property(shared_options TARGET ${target} PROPERTY _movenext_shared_options)
  get_property(own_options TARGET ${target} PROPERTY MOVENEXT_OPTIONS)
  _movenext_write_response_file("${work}/_movenext/options" ${shared_options} ${own_options})
  set_property(TARGET ${target} APPEND PROPERTY _movenext_option_files "${work}/_movenext/options")

  get_property(listed TARGET ${target} PROPERTY _movenext_listed)
  list(REMOVE_DUPLICATES listed)
  _movenext_take_sources(unlisted generated ${target} "${listed}")
  _movenext_describe_to_editor(${target} ${listed})
  _movenext_order_inputs(${target} ${generated} ${listed})

  # Qt's generators read the originals, and run too late for a source that is lowered before them.
  get_target_property(type ${target} TYPE)
  get_target_property(uses_moc ${target} AUTOMOC)
  get_target_property(uses_uic ${target} AUTOUIC)
  set(stamps "")
  if(NOT uses_moc AND NOT uses_uic)
    _movenext_share_runtime(${target} ${listed})
  endif()
  foreach(file IN LISTS listed)
    _movenext_is_source(is_source "${file}")
    if(is_source AND NOT uses_moc AND NOT uses_uic)
      _movenext_copy_path(copy ${target} "${file}")
      _movenext_add_lower_command(${target} "${file}" "${copy}")
      _movenext_compile_copy(${target} "${file}" "${copy}")
      list(APPEND stamps "${copy}.stamp")
    elseif(NOT type STREQUAL "INTERFACE_LIBRARY")
      set_property(TARGET ${target} APPEND PROPERTY SOURCES "${file}")
      if(is_source)
        set_property(SOURCE "${file}" TARGET_DIRECTORY ${target} PROPERTY LANGUAGE CXX)
        set_property(TARGET ${target} PROPERTY _movenext_needs_launcher ON)
      endif()
    endif()
  endforeach()

  set(checked "")
  if(unlisted)
    set(checked "${work}/_movenext/plain.stamp")
    _movenext_require_plain("${checked}" ${target} ${unlisted})
  endif()
  add_custom_target(${target}_movenext DEPENDS "${tool}" ${stamps} ${checked})
  if(stamps)
    _movenext_add_flags_target(${target})
  endif()
  get_property(searches TARGET ${target} PROPERTY _movenext_searches)
  add_dependencies(${target}_movenext ${target}_movenext_inputs ${searches})
  add_dependencies(${target} ${target}_movenext)
endfunction()

# Removes the listed sources from the target. Returns its other C++ sources, and its generated files.
function(_movenext_take_sources unlisted_out generated_out target listed)
  get_target_property(source_dir ${target} SOURCE_DIR)
  get_target_property(binary_dir ${target} BINARY_DIR)
  get_property(names TARGET ${target} PROPERTY SOURCES)
  set(kept "")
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
    if(is_source AND file IN_LIST listed)
      continue()
    elseif(is_generated)
      list(APPEND generated "${file}")
    elseif(is_source AND language STREQUAL "CXX" AND NOT is_skipped AND EXISTS "${file}")
      list(APPEND unlisted "${file}")
    endif()
    list(APPEND kept "${name}")
  endforeach()
  set_property(TARGET ${target} PROPERTY SOURCES "${kept}")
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
  _movenext_make_parent_directory("${copy}")
  _movenext_forget_depfiles(forget ${target}_movenext)
  get_property(option_files TARGET ${target} PROPERTY _movenext_option_files)
  list(TRANSFORM option_files PREPEND @ OUTPUT_VARIABLE options)
  file(RELATIVE_PATH name "${CMAKE_SOURCE_DIR}" "${file}")
  _movenext_runtime_request(request ${target} "${file}")
  if(request)
    list(APPEND options --request-runtime "${request}")
  endif()
  add_custom_command(OUTPUT "${copy}.stamp" BYPRODUCTS "${copy}" ${request}
    COMMAND "${tool}" "${file}" -o "${copy}" --stamp "${copy}.stamp" --depfile "${copy}.d"
            -p "${state}" --flags-of "${copy}" --headers "${copy}.headers" ${options}
    ${forget}
    DEPENDS "${tool}" "${file}" "${state}/compile_commands.json" ${option_files}
    DEPFILE "${copy}.d"
    COMMENT "Lowering ${name}"
    VERBATIM)
endfunction()

# The compiler would ignore an [[async]] in one of the given sources.
function(_movenext_require_plain stamp target)
  get_property(tool GLOBAL PROPERTY _movenext_tool)
  _movenext_write_response_file("${stamp}.sources" ${ARGN})
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${tool}" require-plain "@${stamp}.sources"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS "${tool}" "${stamp}.sources" ${ARGN}
    COMMENT "Checking the unlisted sources of ${target}"
    VERBATIM)
endfunction()

# The names of the properties that a source has, among those that give it other flags than its
# target's, and any that follow.
function(_movenext_own_properties out target file)
  set(configs ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
  list(TRANSFORM configs TOUPPER)
  list(TRANSFORM configs PREPEND COMPILE_DEFINITIONS_)
  set(found "")
  foreach(property COMPILE_DEFINITIONS ${configs} COMPILE_FLAGS COMPILE_OPTIONS INCLUDE_DIRECTORIES
                   SKIP_PRECOMPILE_HEADERS ${ARGN})
    get_property(value SOURCE "${file}" TARGET_DIRECTORY ${target} PROPERTY ${property})
    if(NOT "${value}" MATCHES "^0?$")
      list(APPEND found ${property})
    endif()
  endforeach()
  set(${out} "${found}" PARENT_SCOPE)
endfunction()

# Gives `to`, in the directory of `to_target`, the properties of a source of `target`.
function(_movenext_copy_source_properties target file to_target to)
  _movenext_own_properties(properties ${target} "${file}" GENERATED OBJECT_DEPENDS)
  foreach(property IN LISTS properties)
    get_property(value SOURCE "${file}" TARGET_DIRECTORY ${target} PROPERTY ${property})
    set_property(SOURCE ${to} TARGET_DIRECTORY ${to_target} PROPERTY ${property} "${value}")
  endforeach()
endfunction()

function(_movenext_compile_copy target file copy)
  _movenext_each_config(paths "${copy}")
  _movenext_copy_source_properties(${target} "${file}" ${target} "${paths}")
  set_source_files_properties(${paths} TARGET_DIRECTORY ${target}
                              PROPERTIES GENERATED ON LANGUAGE CXX SKIP_UNITY_BUILD_INCLUSION ON)
  set_property(TARGET ${target} APPEND PROPERTY SOURCES "${copy}")

  # GCC 12 takes a source that starts with #line for a header, where this warning applies.
  set_property(SOURCE ${paths} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
               $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()
