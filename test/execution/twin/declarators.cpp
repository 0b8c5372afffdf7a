// Each variable that becomes a field keeps the type, and the alignment, that it was declared with.
#include "case.hpp"

#include <cstdint>
#include <map>
#include <type_traits>

struct S {
  int a, b;
  int get() const { return a; }
};
namespace inner { template <class A, class B> struct T { A a; B b; }; }
int twice(int n) noexcept { return 2 * n; }
int (*pick(int))(int) noexcept { return twice; }
template <class T> bool is_aligned(T& object, std::size_t to) { return std::uintptr_t(&object) % to == 0; }

[[async]] task<> pointers_to_members(S s) {
  int S::*p = &S::a, n = 2, ::S::*const q = &S::b, (S::*m)() const = &S::get, *r = &n;
  int inner::T<int, long>::*t = &inner::T<int, long>::a, k(3);
  const int S::*const *pp = &q, c{n};
  inner::T<int, long> object{4, 5};
  await hop();
  static_assert(std::is_same_v<decltype(n), int> && std::is_same_v<decltype(k), int>);
  say("members", s.*p + s.*q + (s.*m)() + *r + object.*t + k + s.**pp + c);
}

[[async]] task<> functions_and_arrays() {
  int (*f)(int) noexcept = twice, g = 1, (&h)(int) = twice, (*(*p)(int))(int) noexcept = pick;
  auto (*trailing)(int) -> int = twice;
  auto (*unset)() -> std::map<int, int>;
  int rows[][2] = {{1, 2}, {3, 4}}, (*row)[2] = rows, (&all)[2][2] = rows, *cells[]{&g, &g};
  int const volatile* __restrict fixed = &g, plain = 6;
  unset = nullptr;
  await hop();
  say("functions", f(g) + h(2) + p(0)(3) + trailing(4) + !unset);
  say("arrays", (int)sizeof rows + (*row)[1] + all[1][0] + (int)std::size(cells) + *fixed + plain);
}

[[async]] task<> deduced() {
  int numbers[3] = {1, 2, 3};
  auto (*function)(int) = &twice;
  auto S::*member = &S::b;
  auto (&row)[3] = numbers;
  const auto (*fixed)[3] = &numbers;
  await hop();
  static_assert(std::is_same_v<decltype(fixed), const int (*)[3]>);
  say("deduced", function(1) + S{4, 5}.*member + row[0] + (*fixed)[1]);
}

[[async]] task<> attributes() {
  char first = 1;
  alignas(64) char a = 2, b = 3;
  [[gnu::aligned(128)]] char c = 4;
  char d __attribute__((aligned(32))) = 5, e [[maybe_unused]] = 6;
  int lanes __attribute__((vector_size(16))) = {1, 2, 3, 4};
  struct { char kind; int length; } __attribute__((packed)) header{1, 2};
  await hop();
  say("aligned", first + is_aligned(a, 64) + is_aligned(b, 64) + is_aligned(c, 128) + is_aligned(d, 32));
  say("lanes", (int)sizeof lanes + lanes[3]);
  say("packed", (int)sizeof header + header.length);
}

[[async]] task<> unused_names() {
  struct Two { Noisy first; int second; };
  auto&& [x, y] = Two{Noisy("first"), await hop(1)};
  auto closure = [unused = await hop(1)] { return 0; };
  const char words[2][3] = {"hi", "lo"};
  await hop();
  say(words[1], closure());
}

int main() {
  drive([] { return pointers_to_members({40, 1}); });
  drive(functions_and_arrays);
  drive(deduced);
  drive(attributes);
  drive(unused_names);
}
