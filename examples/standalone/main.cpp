#include "greeting.hpp"

#include <cstdio>

[[async]] int main() {
  const std::string text = await greeting("world");
  std::puts(text.c_str());
}
