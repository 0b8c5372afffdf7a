// Asio offers its coroutines to GCC, but not to a Clang that is newer than it is.
//
// REQUIRES: asio
// RUN: env CXX=g++ %movenext check %s -- -std=c++20
#include <asio/awaitable.hpp>
#include <movenext/async.hpp>

asio::awaitable<int> coroutine();
[[async]] movenext::task<bool> is_valid() {
  const asio::awaitable<int> kept = coroutine();
  await movenext::yield();
  return kept.valid();
}
