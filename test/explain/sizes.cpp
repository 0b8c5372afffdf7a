// The size that `explain` reports is the one that the program's compiler gives the machine.
// RUN: %movenext run %s > %t
// RUN: %movenext explain %s >> %t
// RUN: FileCheck %s < %t
// CHECK: sizeof: [[#SIZE:]]{{$}}
// CHECK: Fields: [[#SIZE]] bytes
// CHECK: 64 64 line is used after an await
#include <movenext/async.hpp>

#include <cstdio>
#include <string>

struct measured {};
struct measuring_builder : movenext::basic_builder<void> {
  template <class Make> static measured start(Make make) {
    std::printf("sizeof: %zu\n", sizeof(make()));
    return {};
  }
};
template <> struct movenext::builder_traits<measured> {
  using builder = measuring_builder;
};

struct alignas(64) CacheLine {
  int value;
};

[[async]] measured function(char letter, std::string text) {
  CacheLine line{letter};
  await movenext::yield();
  std::printf("%d %s\n", line.value, text.c_str());
}

int main() { function('a', "text"); }
