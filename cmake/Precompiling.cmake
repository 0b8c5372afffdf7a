# movenext_precompile(<target>)
#
# Parses the runtime, and compiles its shared functions, once for the target and not in each of its
# files. The one source that has those functions is the target's own, and so has its flags.
function(movenext_precompile target)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "movenext_precompile: there is no target named \"${target}\".")
  endif()
  get_target_property(binary_dir ${target} BINARY_DIR)
  set(source "${binary_dir}/${target}.movenext/movenext_runtime.cpp")
  file(CONFIGURE OUTPUT "${source}"
       CONTENT "#include <movenext/precompiled.hpp>\nMOVENEXT_COMPILE_RUNTIME\n")
  target_sources(${target} PRIVATE "${source}")
  set_property(TARGET ${target} PROPERTY _movenext_precompiles ON)
  target_precompile_headers(${target} PRIVATE
                            "$<$<COMPILE_LANGUAGE:CXX>:<movenext/precompiled.hpp$<ANGLE-R>>")
  # Such a GCC forgets the pragmas by which the runtime turns these off.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    target_compile_options(${target} PRIVATE
                           "$<$<COMPILE_LANGUAGE:CXX>:-Wno-attributes;-Wno-maybe-uninitialized>")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES movenext::runtime)
endfunction()
