// How the runtime tells of a mistake without stdio.
#pragma once

#include <movenext/board.hpp>

#include <initializer_list>

namespace movenext::detail {

class message {
public:
  // A long one is cut short.
  MOVENEXT_COLD message(const char* heading, const char* subject) noexcept {
    char* end = text_;
    for (const char* part : {"movenext: ", heading, subject})
      while (*part && end != text_ + sizeof text_ - 1) *end++ = *part++;
    *end = '\0';
  }

  const char* text() const noexcept { return text_; }

private:
  char text_[128];
};

[[noreturn]] MOVENEXT_COLD inline void halt(const char* heading,
                                            const char* subject = "") noexcept {
  const message whole(heading, subject);
  (board::halt ? board::halt : processor::print_and_stop)(whole.text());
  __builtin_trap();
}

MOVENEXT_COLD inline void warn(const char* heading, const char* subject) noexcept {
  (board::warn ? board::warn : processor::print)(message(heading, subject).text());
}

} // namespace movenext::detail
