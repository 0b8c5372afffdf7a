# Reading LLVM's headers takes longer than compiling our code, so each stage is compiled in one
# piece, except in the build types that are for working on the tool.
if(CMAKE_BUILD_TYPE STREQUAL "Release" OR NOT PROJECT_IS_TOP_LEVEL)
  set(in_one_piece ON)
else()
  set(in_one_piece OFF)
endif()

# Adds the library for one folder of lib/, from all the sources in it.
function(movenext_add_stage stage)
  file(GLOB sources CONFIGURE_DEPENDS ${stage}/*.cpp)
  add_library(movenext${stage} OBJECT ${sources})
  target_include_directories(movenext${stage} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(movenext${stage} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_compile_features(movenext${stage} PUBLIC cxx_std_20)
  target_compile_options(movenext${stage} PUBLIC -Wall -Wextra -fno-exceptions)
  # GCC sees a null `this` that cannot be, in functions that it inlines from Clang's headers.
  target_compile_options(movenext${stage} PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
  # Nearly all of a run is spent inside Clang's library, so more optimisation only slows the build.
  target_compile_options(movenext${stage} PUBLIC $<$<CONFIG:Release>:-O1>)
  target_link_libraries(movenext${stage} PUBLIC LLVM)
  set_target_properties(movenext${stage} PROPERTIES UNITY_BUILD ${in_one_piece}
                                                    UNITY_BUILD_BATCH_SIZE 0)
endfunction()

movenext_add_stage(IR)
movenext_add_stage(Passes)
movenext_add_stage(Emit)
movenext_add_stage(Explain)
include(Explain/Page.cmake)

# These read Clang's AST, and include each other's headers by folder.
foreach(stage Parse Analysis Checks Build Frontend)
  movenext_add_stage(${stage})
  target_include_directories(movenext${stage} PRIVATE .)
  target_link_libraries(movenext${stage} PUBLIC clang-cpp)
  if(in_one_piece)
    continue()
  elseif(stage STREQUAL Parse)
    target_precompile_headers(movenextParse PRIVATE Parse/Clang.h)
  else()
    target_precompile_headers(movenext${stage} REUSE_FROM movenextParse)
  endif()
endforeach()

movenext_add_stage(Launch)
get_property(source_extensions GLOBAL PROPERTY _movenext_source_extensions)
list(JOIN source_extensions " " source_extensions)
target_compile_definitions(movenextLaunch PRIVATE MOVENEXT_SOURCE_EXTENSIONS="${source_extensions}")

movenext_add_stage(Driver)
target_link_libraries(movenextDriver PUBLIC clang-cpp)
target_compile_definitions(movenextDriver PRIVATE
  MOVENEXT_VERSION="${PROJECT_VERSION}"
  MOVENEXT_CLANG_PROGRAM="${LLVM_TOOLS_BINARY_DIR}/clang"
  MOVENEXT_CLANG_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
