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

# An install tree has this as bin/movenext, and the tool itself in libexec/. It starts quickly because
# it loads no shared library but C's.
add_executable(movenext_front Front.cpp $<TARGET_OBJECTS:movenextLaunch>)
target_include_directories(movenext_front PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(movenext_front SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_features(movenext_front PRIVATE cxx_std_20)
target_compile_options(movenext_front PRIVATE -Wall -Wextra -fno-exceptions)
target_link_libraries(movenext_front PRIVATE
  $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle> Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(movenext_front PRIVATE
  "$<$<PLATFORM_ID:Linux>:-static-libstdc++;-static-libgcc;LINKER:--gc-sections,--as-needed>")
set_target_properties(movenext_front PROPERTIES OUTPUT_NAME movenext EXPORT_NAME movenext)
add_dependencies(movenext movenext_front)
