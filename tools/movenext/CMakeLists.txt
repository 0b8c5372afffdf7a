add_executable(movenext Main.cpp)
target_link_libraries(movenext PRIVATE movenextFrontend movenextEmit movenextPasses movenextIR)
set_target_properties(movenext PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The tool looks for the runtime in ../include, here as in the install tree.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
