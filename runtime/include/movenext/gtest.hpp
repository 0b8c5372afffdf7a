// GoogleTest tests whose body is an async function, and which run in a simulation.
#pragma once

#include <gtest/gtest.h>
#include <movenext/async.hpp>
#include <movenext/simulation.hpp>

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <system_error>

namespace movenext::detail {

inline std::uint64_t seed_from_environment() {
  const char* const value = std::getenv("MOVENEXT_SEED"); // NOLINT(concurrency-mt-unsafe)
  const std::string text = value && *value ? value : "0";
  const char* const end = text.data() + text.size();
  std::uint64_t seed = 0;
  if (const auto read = std::from_chars(text.data(), end, seed);
      read.ec != std::errc() || read.ptr != end)
    fail<std::invalid_argument>("MOVENEXT_SEED must be a number from 0 to 2^64 - 1, and is '" +
                                text + "'");
  return seed;
}

// The first base of a test, so that its fixture is built, set up and destroyed in the simulation.
class test_simulation {
public:
  // Each repetition of a test takes the next seed.
  explicit test_simulation(std::uint64_t repetition)
      : seed_(seed_from_environment() + repetition) {}

  template <class Start> void run(Start start) {
    task<> body = world_.run_to_end(start, &is_cut_short);
    if (!is_cut_short() || body.status() == task_status::faulted) body.get();
  }
  void abandon_all() noexcept { world_.abandon_all(); }

private:
  // The `return` of an ASSERT or a skip may pass over the code that stops a task_group's tasks.
  static bool is_cut_short() {
    return ::testing::Test::HasFatalFailure() || ::testing::Test::IsSkipped();
  }

  static const ::testing::TestInfo& test() {
    return *::testing::UnitTest::GetInstance()->current_test_info();
  }

  const std::uint64_t seed_;
  const ::testing::ScopedTrace trace_{test().file(), test().line(),
                                      "to replay, set MOVENEXT_SEED=" + std::to_string(seed_)};
  clock::time_point time_ = simulated_world::first_time;
  simulated_world world_{seed_, time_};
};

// Keeps the names above from those of the fixture.
struct simulated_test {
  test_simulation movenext_simulation;
};

template <class Test, class Fixture>
bool register_test(const char* suite, const char* name, const char* file, int line) {
  const auto make = [repetition = std::uint64_t{0}]() mutable -> Fixture* {
    return new Test(repetition++);
  };
  return ::testing::RegisterTest(suite, name, nullptr, nullptr, file, line, make) != nullptr;
}

} // namespace movenext::detail

// The class has the name that TEST gives it, which FRIEND_TEST relies on.
// NOLINTBEGIN(bugprone-macro-parentheses)
#if defined(__MOVENEXT__) || defined(MOVENEXT_EDITOR)
#define MOVENEXT_ASYNC_TEST(test, body, suite, name, fixture)                                      \
  class test final : ::movenext::detail::simulated_test, public fixture {                          \
  public:                                                                                          \
    explicit test(::std::uint64_t movenext_repetition)                                             \
        : ::movenext::detail::simulated_test{                                                      \
              ::movenext::detail::test_simulation(movenext_repetition)} {}                         \
    ~test() override { movenext_simulation.abandon_all(); }                                        \
                                                                                                   \
  private:                                                                                         \
    void TestBody() override {                                                                     \
      movenext_simulation.run([this] { return body(); });                                          \
    }                                                                                              \
    ::movenext::task<> body();                                                                     \
    [[maybe_unused]] static const bool movenext_is_registered;                                     \
  };                                                                                               \
  const bool test::movenext_is_registered =                                                        \
      ::movenext::detail::register_test<test, fixture>(suite, name, __FILE__, __LINE__);           \
  [[movenext::async]] ::movenext::task<> test::body()
#else // Lowering expands the macro.
#define MOVENEXT_ASYNC_TEST(test, body, suite, name, fixture)                                      \
  static_assert(false, "this file has not been lowered: list it in movenext_target_sources");      \
  void body()
#endif
// NOLINTEND(bugprone-macro-parentheses)

#define ASYNC_TEST(suite, name)                                                                    \
  MOVENEXT_ASYNC_TEST(suite##_##name##_Test, suite##_##name, #suite, #name, ::testing::Test)
#define ASYNC_TEST_F(fixture, name)                                                                \
  MOVENEXT_ASYNC_TEST(fixture##_##name##_Test, fixture##_##name, #fixture, #name, fixture)

// ASSERT_* and GTEST_SKIP return a void expression, which an editor takes for an error wherever a
// task is returned. These two forms leave any function.
#if defined(MOVENEXT_EDITOR) && !defined(__MOVENEXT__)
#undef GTEST_FATAL_FAILURE_
#undef GTEST_SKIP_
#define GTEST_FATAL_FAILURE_(message)                                                              \
  for (;; ::movenext::detail::this_file_has_not_been_lowered()) ::testing::Message() << (message)
#define GTEST_SKIP_(message) GTEST_FATAL_FAILURE_(message)
#endif
