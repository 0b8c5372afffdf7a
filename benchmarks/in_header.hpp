#pragma once

#include "dialect.hpp"

ASYNC inline Task<long> header_child(long x) {
  PADDING;
  AWAIT ParkUnlessCached{};
  RETURN x + input;
}
