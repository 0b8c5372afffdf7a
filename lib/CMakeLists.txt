# Adds the library for one folder of lib/, from all the sources in it.
function(movenext_add_stage stage)
  file(GLOB sources CONFIGURE_DEPENDS ${stage}/*.cpp)
  add_library(movenext${stage} OBJECT ${sources})
  target_include_directories(movenext${stage} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(movenext${stage} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_compile_features(movenext${stage} PUBLIC cxx_std_20)
  target_compile_options(movenext${stage} PUBLIC -Wall -Wextra -fno-exceptions)
  # Nearly all of a run is spent inside Clang's library, so more optimisation only slows the build.
  target_compile_options(movenext${stage} PUBLIC $<$<CONFIG:Release>:-O1>)
  target_link_libraries(movenext${stage} PUBLIC LLVM)
endfunction()

movenext_add_stage(IR)
movenext_add_stage(Passes)
movenext_add_stage(Emit)
movenext_add_stage(Frontend)
target_link_libraries(movenextFrontend PUBLIC clang-cpp)
target_precompile_headers(movenextFrontend PRIVATE Frontend/Clang.h)

movenext_add_stage(Driver)
target_link_libraries(movenextDriver PUBLIC clang-cpp)
target_compile_definitions(movenextDriver PRIVATE
  MOVENEXT_VERSION="${PROJECT_VERSION}"
  MOVENEXT_CLANG_PROGRAM="${LLVM_TOOLS_BINARY_DIR}/clang"
  MOVENEXT_CLANG_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
