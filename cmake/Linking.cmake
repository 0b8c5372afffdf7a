# The link flags with which a program's plug-ins share its runtime. A program exports the runtime's
# state. A library stays loaded, since that state may point into it. The flags are in a file, because
# pkg-config would escape their `*`.
function(_movenext_link_options result)
  set(flags "")
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    file(STRINGS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/link.flags" flags)
    if(CMAKE_CXX_COMPILER_LOADED)
      include(CheckLinkerFlag)
      set(CMAKE_REQUIRED_QUIET ON)
      check_linker_flag(CXX "LINKER:--export-dynamic-symbol=main" MOVENEXT_LINKER_EXPORTS_BY_NAME)
      # Before binutils 2.35, a program can only export everything.
      if(NOT MOVENEXT_LINKER_EXPORTS_BY_NAME)
        list(TRANSFORM flags REPLACE "-symbol=.*" "")
      endif()
    endif()
    list(TRANSFORM flags PREPEND LINKER:)
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()
