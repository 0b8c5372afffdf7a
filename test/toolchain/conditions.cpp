// Each #if takes the branch that the user's compiler takes.
//
// RUN: %with_gcc() | FileCheck %s --check-prefix=GCC
// GCC:      enter gcc body shuffle leave
// GCC-NEXT: only for gcc
//
// RUN: env CXX=clang++-22 %movenext %s -o %t.cpp
// RUN: %clangxx %t.cpp -o %t.clang && %t.clang | FileCheck %s --check-prefix=CLANG
// CLANG: clang body feature
//
// The output for one is refused by the other.
// RUN: not %clangxx -fsyntax-only %t.lowered.cpp 2>&1 | grep 'lowered the other side'
#include <movenext/async.hpp>

#include <cstdio>

#if __GNUC__ >= 9
struct Zone {
  Zone() { std::printf("enter "); }
  ~Zone() { std::puts("leave"); }
};
[[async]] movenext::task<> extra() {
  await movenext::yield();
  std::puts("only for gcc");
}
#else
struct Zone {};
movenext::task<> extra() { return movenext::completed_task(); }
#endif

[[async]] movenext::task<> work() {
  [[maybe_unused]] Zone zone;
  await movenext::yield();
#ifdef __clang__
  std::printf("clang body ");
#elif __GNUC_PREREQ(9, 0)
  std::printf("gcc body ");
#endif
#if __has_builtin(__builtin_shuffle) && __has_attribute(noipa)
  std::printf("shuffle ");
#elif __has_cpp_attribute(clang::musttail) && __has_feature(cxx_rtti)
  std::printf("feature ");
#endif
}

[[async]] int main() {
  await work();
  await extra();
}
