// Clang 22 refuses parts of an older Boost.
//
// REQUIRES: boost
// RUN: %with_gcc() | grep -x 49
#include <boost/lexical_cast.hpp>
#include <boost/numeric/conversion/cast.hpp>
#include <movenext/async.hpp>

#include <cstdio>

template <class T> [[async]] movenext::task<T> parse(const char* text) {
  await movenext::yield();
  return boost::lexical_cast<T>(text) + boost::numeric_cast<T>(7L);
}
[[async]] int main() { std::printf("%d\n", await parse<int>("42")); }
