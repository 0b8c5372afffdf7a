add_subdirectory(runtime)

if(NOT TARGET movenext)
  return()
endif()

find_program(MOVENEXT_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
option(MOVENEXT_SLOW_TESTS "Also run the tests that take minutes each" OFF)

set(lit_command ${MOVENEXT_LIT} --succinct --verbose ${CMAKE_CURRENT_SOURCE_DIR}
  -Dmovenext=$<TARGET_FILE:movenext> -Doutput=${PROJECT_BINARY_DIR}/lit
  -Dllvm_tools=${LLVM_TOOLS_BINARY_DIR} -Dcmake=${CMAKE_COMMAND})
if(MOVENEXT_SLOW_TESTS)
  list(APPEND lit_command -Dslow)
endif()

add_custom_target(check-lit COMMAND ${lit_command} USES_TERMINAL VERBATIM)
if(TARGET movenext_static)
  add_dependencies(check-lit movenext_static) # Or else the test of CPack would build it.
endif()
add_test(NAME lit COMMAND ${lit_command})
# lit uses every core itself.
set_tests_properties(lit PROPERTIES LABELS lit RUN_SERIAL ON TIMEOUT 7200)
