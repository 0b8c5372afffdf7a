# A project to copy. Build it with
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=/where/movenext/is/installed && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(greeter LANGUAGES CXX)

find_package(movenext REQUIRED)

add_executable(greeter)
movenext_target_sources(greeter PRIVATE main.cpp greeting.hpp)
