// Under --compact only a hot function can start on the stack, so it must not take another there.
// RUN: %movenext %s --compact -o %t.cpp && %clangxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
using movenext::task;
[[async]] static task<int> cold(task<int> &in) { return await in; }
[[async]] [[gnu::hot]] task<int> hot(task<int> &in) { return await cold(in); }
int main() {
  movenext::task_source<int> s;
  auto in = s.get_task(), out = hot(in);
  s.set_result(1);
  return out.get() != 1;
}
