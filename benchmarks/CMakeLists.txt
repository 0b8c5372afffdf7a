add_custom_target(benchmark
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/compare.py --tool $<TARGET_FILE:movenext>
  USES_TERMINAL VERBATIM)
