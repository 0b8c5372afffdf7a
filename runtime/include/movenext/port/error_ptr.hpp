// What a failed task holds.
#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_STATIC_ERRORS)
#include <movenext/port/bare/static_error.hpp>
#else
#include <exception>

namespace movenext::detail {

using error_ptr = std::exception_ptr;
using std::current_exception;

} // namespace movenext::detail
#endif
