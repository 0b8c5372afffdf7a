#pragma once

#include "common.hpp"

[[async]] inline task<> late_in_header(const std::string& text) {
  await step();
  use(text);
}

[[async]] inline task<> early_in_header(const std::string& text) {
  use(text);
  await step();
}
