cmake_minimum_required(VERSION 3.25)
project(movenext VERSION 0.1.0 DESCRIPTION "async/await for C++17" LANGUAGES CXX)

set(MOVENEXT_EXECUTABLE "" CACHE FILEPATH "A movenext program to use instead of building one")
if(MOVENEXT_EXECUTABLE OR CMAKE_CROSSCOMPILING)
  set(build_tool OFF)
else()
  set(build_tool ON)
endif()
option(MOVENEXT_BUILD_TOOL "Build the movenext program, which needs LLVM" ${build_tool})
option(MOVENEXT_BUILD_TESTS "Build the tests and the examples" OFF)
option(MOVENEXT_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

add_library(movenext_runtime INTERFACE)
add_library(movenext::runtime ALIAS movenext_runtime)
set_target_properties(movenext_runtime PROPERTIES EXPORT_NAME runtime)
target_include_directories(movenext_runtime INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include> $<INSTALL_INTERFACE:include>)
target_compile_features(movenext_runtime INTERFACE cxx_std_17)
# Bare metal has none. The installed package looks for them again.
if(NOT CMAKE_SYSTEM_NAME MATCHES "^Generic")
  find_package(Threads REQUIRED)
  target_link_libraries(movenext_runtime INTERFACE $<BUILD_INTERFACE:Threads::Threads>)
endif()
include(cmake/Linking.cmake)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/link.flags)
_movenext_link_options(link_options)
# The installed package asks its user's linker again.
target_link_options(movenext_runtime INTERFACE "$<BUILD_INTERFACE:${link_options}>")

include(cmake/TargetSources.cmake)

if(MOVENEXT_BUILD_TOOL)
  # LLVM's package probes the system in C.
  enable_language(C)
  find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
  find_package(Clang REQUIRED CONFIG HINTS ${LLVM_INSTALL_PREFIX} NO_DEFAULT_PATH)
  add_subdirectory(lib)
  add_subdirectory(tools/movenext)
endif()

if(MOVENEXT_INSTALL)
  include(cmake/Install.cmake)
endif()

if(MOVENEXT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
  add_subdirectory(examples)
endif()

if(PROJECT_IS_TOP_LEVEL AND MOVENEXT_BUILD_TOOL
   AND EXISTS ${PROJECT_SOURCE_DIR}/benchmarks/CMakeLists.txt)
  add_subdirectory(benchmarks EXCLUDE_FROM_ALL)
endif()
