cmake_minimum_required(VERSION 3.25)
project(movenext VERSION 0.1.0 LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

add_library(movenext_runtime INTERFACE)
add_library(movenext::runtime ALIAS movenext_runtime)
target_include_directories(movenext_runtime INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>)
target_compile_features(movenext_runtime INTERFACE cxx_std_17)
find_package(Threads REQUIRED)
target_link_libraries(movenext_runtime INTERFACE Threads::Threads)

add_subdirectory(lib)
add_subdirectory(tools/movenext)
