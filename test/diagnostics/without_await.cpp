// RUN: %verify %s
#include "Inputs/common.hpp"

[[async]] task<int> none() { return 1; } // warning: 'none' is async but has no await
[[async]] task<> only_in_lambda() {      // warning: [-Wasync-without-await]
  auto inner = [] [[async]] () -> task<> { await step(); };
}
[[async]] task<> unevaluated() { use(sizeof(await number())); } // warning: has no await
auto lambda = [] [[async]] () -> task<> {};                     // warning: the lambda is async
[[async]] stream<int> empty() {}                                // warning: its stream is empty
template <class T> [[async]] task<T> generic() { return {}; }   // warning: has no await
auto first = generic<int>();
auto second = generic<long>();

template <bool Waits> [[async]] task<> discarded() {
  if constexpr (Waits) await step();
}
auto instance = discarded<false>();
[[async]] task<> discarded_here() {
  if constexpr (false) await step();
}
[[async]] task<> left_out() {
#if 0
  await step();
#endif
}
[[async]] task<> in_capture() {
  auto inner = [n = await number()] {};
}
[[async]] lazy_task<int> lazy() { return 1; }
[[async]] task<> cleans_up() {
  { use(1); } [[finally]] { use(2); }
}
[[async]] task<> declared();
