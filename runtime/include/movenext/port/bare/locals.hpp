// Bare metal has no async_local, so the set of values in force is always the empty one.
#pragma once

#include <movenext/detail/thread_state.hpp>

namespace movenext::detail {

constexpr ambient* retain(ambient*) noexcept { return nullptr; }
constexpr void release(ambient*) noexcept {}
constexpr ambient* exchange_locals(ambient*) noexcept { return nullptr; }
constexpr void install(ambient*) noexcept {}
constexpr bool take_installed_mark() noexcept { return false; }

struct ambient_scope {
  ambient_scope() noexcept {} // NOLINT(modernize-use-equals-default): no variable of it is unused.
};

struct captured_locals {
  static constexpr bool is_empty() noexcept { return true; }
  template <class Call> static void apply(Call call) { call(); }
};

struct continuation_with_locals {
  static continuation wrap(continuation resume) noexcept { return resume; }
  static continuation wrap_if_any(continuation resume) noexcept { return resume; }
  static void discard(continuation) noexcept {}
};

// A fused call has nothing to give back to its caller.
struct surroundings {
  static constexpr bool restore(bool) noexcept { return true; }
  static constexpr context_id context() noexcept { return context_id::none; }
};

} // namespace movenext::detail
