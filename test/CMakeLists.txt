add_subdirectory(runtime)

if(NOT TARGET movenext)
  return()
endif()

find_program(MOVENEXT_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
option(MOVENEXT_SLOW_TESTS "Also run the tests that cross-compile or rebuild the tool" OFF)

add_test(NAME lit
  COMMAND ${MOVENEXT_LIT} --verbose --time-tests ${CMAKE_CURRENT_SOURCE_DIR}
          -Dmovenext=$<TARGET_FILE:movenext> -Doutput=${PROJECT_BINARY_DIR}/lit
          -Dllvm_tools=${LLVM_TOOLS_BINARY_DIR} -Dcmake=${CMAKE_COMMAND}
          $<$<BOOL:${MOVENEXT_SLOW_TESTS}>:-Dslow>
  COMMAND_EXPAND_LISTS)
# lit uses every core itself.
set_tests_properties(lit PROPERTIES RUN_SERIAL ON TIMEOUT 7200)
