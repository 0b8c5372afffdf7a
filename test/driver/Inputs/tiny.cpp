#include <movenext/gen/lowering.hpp>
#include <movenext/syntax.hpp>

[[async]] movenext::task<int> one() { return 1; }
[[async]] movenext::task<int> two() { return await one() + 1; }
