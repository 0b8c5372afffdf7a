// What a failed task holds.
#pragma once

#include <exception>

namespace movenext::detail {

using error_ptr = std::exception_ptr;
using std::current_exception;

} // namespace movenext::detail
