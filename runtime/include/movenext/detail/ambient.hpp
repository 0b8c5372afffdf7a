// How async_local values flow. They form an immutable, counted set, and a null pointer stands for
// the empty one, so a program that sets none pays only for null tests.
#pragma once

#include <movenext/detail/call_virtual.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/detail/thread_state.hpp>
#include <movenext/port/atomic.hpp>

#include <cstddef>
#include <cstdint>

namespace movenext::detail {

struct MOVENEXT_SHARED ambient {
  ambient() = default;
  ambient(const ambient&) = delete;
  ambient& operator=(const ambient&) = delete;
  virtual ~ambient() = default;
  virtual void destroy() noexcept { delete this; }

  atomic<std::size_t> references{1};
};

MOVENEXT_INLINE ambient* retain(ambient* values) noexcept {
  // Relaxed: the caller already holds a reference.
  if (MOVENEXT_UNLIKELY(values)) values->references.fetch_add(1, std::memory_order_relaxed);
  return values;
}

inline void release(ambient* values) noexcept {
  // Acquire-release: every use on another thread comes before the deletion.
  if (values && values->references.fetch_sub(1, std::memory_order_acq_rel) == 1)
    call_virtual(*values, &ambient::destroy);
}

// Takes a reference to the values in force, which must not be null. There is no call and no atomic
// operation, either of which would make the compiler forget what it knows of a machine's fields.
MOVENEXT_INLINE ambient* retain_on_credit() noexcept {
  this_thread.owed = reference_count{static_cast<std::size_t>(this_thread.owed) + 1};
  return this_thread.locals;
}

// Must come before the values in force are replaced, or a paused function can reach another thread.
inline void pay_references() noexcept {
  if (const auto owed = static_cast<std::size_t>(swap_in(this_thread.owed, reference_count{})))
    this_thread.locals->references.fetch_add(owed, std::memory_order_relaxed);
}

inline ambient* exchange_locals(ambient* values) noexcept {
  pay_references();
  return swap_in(this_thread.locals, values);
}

MOVENEXT_COLD inline void replace_locals(ambient* values) noexcept {
  release(exchange_locals(values));
}

// Puts `values` in force on this thread, taking over the caller's reference.
MOVENEXT_INLINE void install(ambient* values) noexcept {
  if (MOVENEXT_UNLIKELY(reinterpret_cast<std::uintptr_t>(values) |
                        reinterpret_cast<std::uintptr_t>(this_thread.locals)))
    replace_locals(values);
}

// Whether the values in force already belong to the function that is about to resume.
MOVENEXT_INLINE bool take_installed_mark() noexcept {
  return swap_in(this_thread.locals_installed, false);
}

// Undoes, at the end of a scope, every async_local write made in it.
class ambient_scope {
public:
  MOVENEXT_INLINE ambient_scope() noexcept : saved_(retain(this_thread.locals)) {}
  ambient_scope(const ambient_scope&) = delete;
  ambient_scope& operator=(const ambient_scope&) = delete;
  MOVENEXT_INLINE ~ambient_scope() { install(saved_); }

private:
  ambient* saved_;
};

// The values in force when it was made, for a call that happens later.
class captured_locals {
public:
  MOVENEXT_INLINE captured_locals() noexcept : values_(retain(this_thread.locals)) {}
  captured_locals(const captured_locals&) = delete;
  captured_locals& operator=(const captured_locals&) = delete;
  MOVENEXT_INLINE ~captured_locals() {
    if (MOVENEXT_UNLIKELY(values_)) release(values_);
  }

  MOVENEXT_INLINE bool is_empty() const noexcept { return !values_; }

  template <class Call> void apply(Call call) const {
    const ambient_scope outer;
    install(retain(values_));
    call();
  }

private:
  ambient* values_;
};

// A paused function's values travel with its continuation, so that frames need no field for them.
struct continuation_with_locals : pooled {
  continuation resume;
  ambient* values;

  MOVENEXT_COLD static continuation wrap(continuation resume) {
    auto* box = new continuation_with_locals{{}, resume, this_thread.locals};
    retain(box->values);
    pay_references();
    return {&call, box};
  }

  static continuation wrap_if_any(continuation resume) {
    return this_thread.locals ? wrap(resume) : resume;
  }

  MOVENEXT_COLD static void discard(continuation wrapped) noexcept {
    if (wrapped.function() == &call) release(unwrap(wrapped.argument()).values);
  }

  // The function's own continuation, whether or not `next` wraps it.
  static continuation peek(continuation next) noexcept {
    if (next.function() != &call) return next;
    return static_cast<continuation_with_locals*>(next.argument())->resume;
  }

private:
  static continuation_with_locals unwrap(void* address) noexcept {
    auto* box = static_cast<continuation_with_locals*>(address);
    const continuation_with_locals contents = *box;
    delete box;
    return contents;
  }

  static void call(void* address) {
    const continuation_with_locals contents = unwrap(address);
    const ambient_scope resumer;
    replace_locals(contents.values);
    this_thread.locals_installed = true;
    contents.resume();
  }
};

// The context and the async_local values that a fused call gives back to its caller.
class surroundings {
public:
  MOVENEXT_INLINE surroundings() noexcept {
    word_ = static_cast<std::uint64_t>(this_thread.context);
    if (MOVENEXT_LIKELY(!this_thread.locals)) return;
    locals_ = retain_on_credit();
    word_ |= has_locals;
  }

  // Restores the values. Returns whether this thread has the context too, as it must have if the
  // callee cannot have paused.
  MOVENEXT_INLINE bool restore(bool may_have_paused) noexcept {
    const std::uint64_t changes = may_have_paused
                                      ? word_ ^ static_cast<std::uint64_t>(this_thread.context)
                                      : word_ & has_locals;
    if (MOVENEXT_LIKELY((changes | reinterpret_cast<std::uintptr_t>(this_thread.locals)) == 0))
      return true;
    replace_locals(word_ & has_locals ? locals_ : nullptr);
    return !may_have_paused || context() == this_thread.context;
  }

  MOVENEXT_INLINE context_id context() const noexcept { return context_id{word_ & ~has_locals}; }

private:
  static constexpr std::uint64_t has_locals = 1;
  std::uint64_t word_;
  ambient* locals_; // Left unset without `has_locals`, which saves a store for each call.
};

} // namespace movenext::detail
