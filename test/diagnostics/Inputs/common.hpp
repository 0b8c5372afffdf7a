#pragma once

#include <movenext/async.hpp>

#include <string>
#include <string_view>
#include <vector>

using namespace movenext;
using namespace std::chrono_literals;

task<> step();
task<int> number();
bool chance();
void use(std::string_view);
void use(int);
