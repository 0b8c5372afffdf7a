// The output's short name for a field's address neither hides an `at` of the user's, nor finds one.
// RUN: %lower_and_run | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>
#include <string>

namespace shapes {
struct Label {
  std::string text;
};
int at(Label &label) { return static_cast<int>(label.text.size()); }
} // namespace shapes

int at(int index) { return index + 1; }

[[async]] movenext::task<> silent() {
  shapes::Label label{"unseen"};
  await movenext::yield();
  std::puts(label.text.c_str());
}

[[async]] int main() {
  await silent();
  shapes::Label label{"four"};
  await movenext::yield();
  std::printf("%d %d\n", at(label), at(1));
}
// CHECK:      unseen
// CHECK-NEXT: 4 2
