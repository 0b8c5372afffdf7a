// What makes `await` and `return` parse before a source is lowered.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/builder.hpp>

#if defined(__MOVENEXT__)
#include <movenext/detail/parsing.hpp>
#elif defined(MOVENEXT_EDITOR)
#include <movenext/detail/editor.hpp>
#elif !defined(MOVENEXT_GNU)
#define await this_file_has_not_been_lowered_by_movenext
#else
#define await                                                                                      \
  _Pragma("GCC error \"this file has not been lowered: list it in movenext_target_sources\"")
#endif
