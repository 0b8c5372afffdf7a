# A key-value server on Asio, whose logic is tested in simulation. It also builds on its own.
cmake_minimum_required(VERSION 3.25)
project(kv_server CXX)
if(NOT TARGET movenext::runtime)
  find_package(movenext REQUIRED)
endif()

add_library(kv_logic STATIC)
movenext_target_sources(kv_logic PRIVATE store.cpp server.cpp)

find_path(MOVENEXT_ASIO_INCLUDE_DIR asio.hpp)
if(MOVENEXT_ASIO_INCLUDE_DIR)
  add_executable(kv_server)
  movenext_target_sources(kv_server PRIVATE main.cpp)
  target_include_directories(kv_server SYSTEM PRIVATE ${MOVENEXT_ASIO_INCLUDE_DIR})
  target_link_libraries(kv_server PRIVATE kv_logic)
else()
  message(STATUS "Asio was not found, so kv_server is left out")
endif()

find_package(GTest REQUIRED)
add_executable(kv_test)
movenext_target_sources(kv_test PRIVATE server_test.cpp)
target_link_libraries(kv_test PRIVATE kv_logic GTest::gtest_main)

# Each repetition takes the next seed.
enable_testing()
add_test(NAME example-kv_server COMMAND kv_test --gtest_repeat=100 --gtest_brief=1)
