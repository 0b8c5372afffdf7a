#pragma once

#include <string>

namespace movenext::driver {

/// C++ for the standard output: with colours if the terminal has them, and NO_COLOR is not set.
std::string inColour(const std::string &Code);

} // namespace movenext::driver
