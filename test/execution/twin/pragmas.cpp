// A pragma stays with what it is about, however it is written.
#include "case.hpp"

#include <cstdint>

#define PACKED_BEGIN _Pragma("pack(push, 2)")
#define PACKED_END _Pragma("pack(pop)")
#define UNROLL _Pragma("GCC unroll 2")
#define REPEAT(n) _Pragma("GCC unroll 2") for (int turn = 0; turn < (n); ++turn)
#define RETURN_PACKED_SIZE                                                                         \
  { _Pragma("pack(push, 1)") struct P { char c; long n; }; _Pragma("pack(pop)") return sizeof(P); }

bool is_aligned(const void* address, std::size_t to) { return std::uintptr_t(address) % to == 0; }

[[async]] task<std::size_t> local_classes() {
#pragma pack(push, 1)
  struct One { char kind; int length; };
#pragma pack(pop)
  PACKED_BEGIN
  struct Two { char kind; int length; } two{1, 2};
  PACKED_END
  _Pragma("pack(push, 4)") struct Four { char kind; double length; }; _Pragma("pack(pop)")
  struct Usual { char kind; double length; };
  One one{1, 2};
  await hop();
  say("sizes", sizeof one * 1000000 + sizeof two * 10000 + sizeof(Four) * 100 + sizeof(Usual));
  RETURN_PACKED_SIZE
}

#pragma pack(push, 1)
struct Header {
  char kind;
  std::uint32_t length;

  [[async]] task<> send(char flag) const {
    char marker = flag;
    std::string text = "payload";
    long double total = length;
    struct Before { char c; int n; };
    await hop();
    struct After { char c; int n; };
    say("aligned", marker == flag && is_aligned(&text, alignof(std::string)) && is_aligned(&total, 16));
    say("still packed", sizeof(Before) + sizeof(After));
  }
};
struct Later { char c; int n; };
#pragma pack(pop)
struct Outside { char c; int n; };

[[async]] task<int> loops(int count) {
  int sum = 0;
#pragma GCC unroll 4
  for (int i = 0; i < count; ++i) sum += i;
  await hop();
#pragma GCC ivdep
  for (int i = 0; i < count; ++i) sum += i;
#pragma GCC unroll 2
  for (int i = 0; i < count; ++i) sum += await hop(1);
  UNROLL for (int i = 0; await hop(i) < count; ++i) sum += 2;
  _Pragma("GCC unroll 2") while (await hop(sum) % 7) ++sum;
  if (count)
#pragma GCC unroll 2
    do sum += await hop(1); while (sum % 3);
  REPEAT(count) sum += await hop(turn);
  REPEAT(count) sum += turn;
  const int items[] = {1, 2, 3};
#pragma GCC unroll 3
  for (const int item : items) {
    if (item == 2) continue;
    sum += await hop(item);
  }
  return sum;
}

[[deprecated]] int old_value() { return 3; }
[[async]] task<int> ignored_warning() {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  auto value = old_value() + await hop(old_value());
#pragma GCC diagnostic pop
  await hop();
  return value;
}

[[async]] task<double> exact(double a, double b) {
#pragma STDC FP_CONTRACT OFF
  await hop();
  return a * b + 1;
}

int main() {
  say("exact", (int)drive([] { return exact(2, 3); }));
  say("macro", (int)drive(local_classes));
  drive([] { static const Header header{'a', 7}; return header.send('x'); });
  say("others", sizeof(Later) * 100 + sizeof(Outside));
  say("loops", drive([] { return loops(4); }));
  say("ignored", drive(ignored_warning));
}
