add_executable(movenext Main.cpp)
add_executable(movenext::movenext ALIAS movenext)
target_link_libraries(movenext PRIVATE
  movenextDriver movenextExplain movenextFrontend movenextBuild movenextChecks movenextAnalysis
  movenextParse movenextEmit movenextPasses movenextIR movenextLaunch)

# The tool looks for the runtime in ../include, here as in the install tree. The generator
# expression stops CMake from adding a folder for each configuration.
set_target_properties(movenext PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>"
  INSTALL_RPATH_USE_LINK_PATH ON)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
