// No code is on a line that has none in the original, where it would catch a breakpoint or spoil
// coverage. The lines that have code say so.
//
// RUN: %movenext %s --backtraces -o %t.cpp
// DEFINE: %{lines} = objdump -dl %t.o | grep -oP 'debugging/lines\.cpp:\K[1-9]\d*' | sort -nu
// RUN: grep -n '// code$' %s | cut -d: -f1 > %t.wanted
// RUN: %gxx -g -c %t.cpp -o %t.o && %{lines} | diff %t.wanted -
// RUN: %clangxx -g -c %t.cpp -o %t.o && %{lines} | diff %t.wanted -

#include <movenext/async.hpp>

#include <string>

using movenext::task;

task<std::string> fetch();

[[async]] task<int> size(std::string prefix) { // code

  const std::string text = await fetch(); // code

  await movenext::yield(); // code

  return prefix.size() + text.size(); // code

} // code

[[async]] task<int> twice() { // code

  for (int round = 0; round < 2; ++round) await size("a"); // code

  try { await size("b"); } catch (...) { await movenext::yield(); } // code

  return 0; // code

} // code

struct Window : movenext::async_owner {
  task<> show();
};

[[async]] task<> Window::show() { // code

  await fetch(); // code

} // code
