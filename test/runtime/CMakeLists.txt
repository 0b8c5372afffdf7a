# Unit tests of the runtime. They need no compiler: their machines are written by hand.
find_package(GTest REQUIRED)
find_package(Threads REQUIRED)
find_path(MOVENEXT_ASIO_INCLUDE_DIR asio.hpp)
find_path(MOVENEXT_BOOST_INCLUDE_DIR boost/asio.hpp)

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
set(address -fsanitize=address,undefined -fno-sanitize-recover=all)
set(thread -fsanitize=thread)

# Everything is built at -O0, where no tail call can hide a growing stack.
function(add_runtime_test name)
  cmake_parse_arguments(ARG "NO_GTEST" "STANDARD" "SOURCES;FLAGS" ${ARGN})
  set(target runtime-${name})
  add_executable(${target} ${ARG_SOURCES})
  target_compile_options(${target} PRIVATE -O0 ${warnings} ${ARG_FLAGS})
  target_link_options(${target} PRIVATE ${ARG_FLAGS})
  target_link_libraries(${target} PRIVATE movenext::runtime Threads::Threads)
  if(NOT ARG_NO_GTEST)
    target_link_libraries(${target} PRIVATE GTest::gtest_main)
  endif()
  if(NOT ARG_STANDARD)
    set(ARG_STANDARD 17)
  endif()
  # One translation unit per program instantiates the runtime and GoogleTest once.
  set_target_properties(${target} PROPERTIES CXX_STANDARD ${ARG_STANDARD} UNITY_BUILD ON
                                             UNITY_BUILD_BATCH_SIZE 0)
  add_test(NAME ${target} COMMAND ${target})
  set_tests_properties(${target} PROPERTIES TIMEOUT 600)
endfunction()

add_runtime_test(unit FLAGS ${address}
  SOURCES task_test.cpp scheduling_test.cpp cancellation_test.cpp composition_test.cpp
          synchronization_test.cpp stream_test.cpp race_test.cpp allocation_failure_test.cpp
          withdrawal_test.cpp context_test.cpp timer_test.cpp pool_test.cpp heap.cpp)
add_runtime_test(races FLAGS ${thread} SOURCES race_test.cpp timer_test.cpp stream_test.cpp
  pool_test.cpp)
add_runtime_test(scale SOURCES scale_test.cpp heap.cpp)
add_runtime_test(exit NO_GTEST FLAGS ${address} SOURCES exit_test.cpp)
add_runtime_test(no-exceptions NO_GTEST STANDARD 23 FLAGS -fno-exceptions -fno-rtti
  SOURCES no_exceptions_test.cpp)
add_runtime_test(coroutine STANDARD 20 FLAGS ${address} SOURCES coroutine_test.cpp)

add_library(runtime-plugin SHARED plugin.cpp)
target_compile_options(runtime-plugin PRIVATE -O0 ${warnings} -fvisibility=hidden)
target_link_libraries(runtime-plugin PRIVATE movenext::runtime)
add_runtime_test(shared-library FLAGS -fvisibility=hidden SOURCES shared_library_test.cpp)
target_link_libraries(runtime-shared-library PRIVATE runtime-plugin)

if(MOVENEXT_ASIO_INCLUDE_DIR)
  add_runtime_test(asio FLAGS ${address} SOURCES asio_test.cpp)
  target_include_directories(runtime-asio SYSTEM PRIVATE ${MOVENEXT_ASIO_INCLUDE_DIR})
endif()
if(MOVENEXT_BOOST_INCLUDE_DIR)
  add_runtime_test(boost-asio FLAGS -DTEST_BOOST_ASIO SOURCES asio_test.cpp)
  target_include_directories(runtime-boost-asio SYSTEM PRIVATE ${MOVENEXT_BOOST_INCLUDE_DIR})
endif()
