// `await x` never calls an operator of x, and `~x` is never an await.
// RUN: %lower_and_run | FileCheck %s
// RUN: %lower_and_run -std=c++20 | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>
#include <type_traits>

using movenext::task;

struct Bits {
  int bits;
  bool is_completed() const { return false; }
  void on_completed(movenext::continuation next) const { next(); }
  int get_result() const { return bits; }
};
struct Member : Bits {
  Member operator~() const { return {{~bits}}; }
};
struct Exact : Bits {
  Exact operator~() && { return {{~bits}}; }
};
struct Friend : Bits {
  friend Friend operator~(Friend value) { return {{~value.bits}}; }
};
struct Free : Bits {};
Free operator~(Free value) { return {{~value.bits}}; }
namespace greedy {
struct Any : Bits {};
template <class T> Any operator~(T&& value) { return {{~value.bits}}; }
} // namespace greedy
template <class T> struct Generic : Bits {};
template <class T> Generic<T> operator~(Generic<T>&& value) { return {{~value.bits}}; }
struct Deleted : Bits {
  void operator~() = delete;
};
struct Converts : Bits {
  operator long() const { return 40; }
};
enum Ticks { three = 3 };
template <> struct movenext::awaitable_traits<Ticks> {
  static Bits get_awaiter(Ticks ticks) { return {ticks}; }
};

template <class T, class = void> constexpr bool has_complement = false;
template <class T>
constexpr bool has_complement<T, std::void_t<decltype(~std::declval<T>())>> = true;
static_assert(!has_complement<Bits> && !has_complement<task<int>> && has_complement<Member>);

template <class T> [[async]] task<> both(const char* name, T value) {
  const int complement = await ~T(value);
  static_assert(std::is_same_v<decltype(await T(value)), int>);
  std::printf("%s %d %d %d\n", name, complement, await value, ~await T(value));
}

template <class T> [[async]] task<> probes(T value) {
#if __cpp_concepts
  static_assert(requires { await value; } && !requires { ~value; });
  static_assert(!requires { await value.bits; } && requires { ~value.bits; });
#endif
  await value;
}

namespace greedy {
[[async]] task<int> inside() { return await Any{{5}} + await movenext::from_result(1); }
} // namespace greedy

[[async]] int main() {
  // CHECK: -2 1
  const int complement = await ~Member{{1}};
  std::printf("%d %d\n", complement, await Member{{1}});
  // CHECK-NEXT: 1 2 3 4 5 6 6
  std::printf("%d %d %d %d %d %d %d\n", await Exact{{1}}, await Friend{{2}}, await Free{{3}},
              await greedy::Any{{4}}, await Generic<int>{{5}}, await Deleted{{6}},
              await greedy::inside());

  // CHECK-NEXT: built in -41 1 -4 3
  auto converted = ~Converts{{1}};
  static_assert(std::is_same_v<decltype(converted), long>);
  std::printf("built in %ld %d %d %d\n", converted, await Converts{{1}}, ~three, await three);

  await both("member", Member{{1}});         // CHECK-NEXT: member -2 1 -2
  await both("exact", Exact{{1}});           // CHECK-NEXT: exact -2 1 -2
  await both("friend", Friend{{1}});         // CHECK-NEXT: friend -2 1 -2
  await both("free", Free{{1}});             // CHECK-NEXT: free -2 1 -2
  await both("greedy", greedy::Any{{1}});    // CHECK-NEXT: greedy -2 1 -2
  await both("generic", Generic<char>{{1}}); // CHECK-NEXT: generic -2 1 -2
  await probes(Bits{1});
}
