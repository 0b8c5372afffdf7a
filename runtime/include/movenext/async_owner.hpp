#pragma once

#include <movenext/detail/part_ending.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/port/atomic.hpp>

#include <cstddef>
#include <type_traits>

namespace movenext {

// Specialise to let someone else's class count as an `async_owner`. It needs a type `watch` that is
// made from a `const Object*`, and has `bool is_gone() const noexcept`.
template <class Object, class Enable = void> struct owner_traits {};

// A base class. An async member function is abandoned if its object has been destroyed when it
// would resume. Paused functions belong to one object, so a copy or a move takes none along.
class async_owner {
public:
  class watch;

protected:
  constexpr async_owner() noexcept = default;
  async_owner(const async_owner&) noexcept {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns nothing.
  async_owner& operator=(const async_owner&) noexcept { return *this; }
  ~async_owner() {
    abandon_members();
    keep_ending(nullptr);
  }

  // From now on the object counts as destroyed for the calls that have begun.
  void abandon_members() noexcept {
    if (life* ended = life_.exchange(nullptr, std::memory_order_acquire)) {
      // Relaxed: the user has to order a destruction before a resumption anyway.
      ended->is_over.store(true, std::memory_order_relaxed);
      keep_ending(ended);
    }
  }

private:
  struct life : detail::pooled {
    detail::atomic<std::size_t> references{1};
    detail::atomic<bool> is_over{false};
    detail::atomic<bool> is_forgotten{false}; // From the destructor of this base class on.

    void release() noexcept {
      // Acquire-release: every use on another thread comes before the deletion.
      if (references.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
    }
  };

  // Made by the first async call, of which several threads may each make one.
  life& share_life() const {
    life* known = life_.load(std::memory_order_acquire);
    if (!known) {
      life* const made = new life;
      if (life_.compare_exchange_strong(known, made, std::memory_order_acq_rel))
        known = made;
      else
        delete made;
    }
    known->references.fetch_add(1, std::memory_order_relaxed);
    return *known;
  }

  void keep_ending(life* next) noexcept {
    if (life* const older = detail::swap_in(ending_, next)) {
      older->is_forgotten.store(true, std::memory_order_relaxed);
      older->release();
    }
  }

  mutable detail::atomic<life*> life_{nullptr};
  life* ending_ = nullptr; // The one that `abandon_members` has ended.
};

class async_owner::watch {
public:
  // Only this form of cast reaches a private base.
  template <class Object>
  explicit watch(const Object* object) : life_(pointer(object)->share_life()) {}
  watch(const watch&) = delete;
  watch& operator=(const watch&) = delete;
  ~watch() { life_.release(); }

  bool is_gone() const noexcept { return life_.is_over.load(std::memory_order_relaxed); }
  bool is_forgotten() const noexcept { return life_.is_forgotten.load(std::memory_order_relaxed); }

private:
  using pointer = const async_owner*;
  life& life_;
};

template <class Object>
struct owner_traits<Object, std::enable_if_t<std::is_base_of_v<async_owner, Object>>> {
  using watch = async_owner::watch;
};

namespace gen {

template <class Self>
using object_of = std::remove_cv_t<std::remove_pointer_t<std::remove_reference_t<Self>>>;

// A field of a member function's machine. `Self` is the type of `this`, or of an explicit object
// parameter. In a template, the class may turn out to be no owner.
template <class Self, class = void> struct owner_watch {
  template <class Any> MOVENEXT_INLINE explicit owner_watch(const Any&) noexcept {}
  MOVENEXT_INLINE static constexpr bool is_gone() noexcept { return false; }
  MOVENEXT_INLINE static void abandon() noexcept {}
  MOVENEXT_INLINE static void pause() noexcept {}
  MOVENEXT_INLINE static void resume() noexcept {}
  MOVENEXT_INLINE static constexpr bool is_ending() noexcept { return false; }
};

template <class Self>
class owner_watch<Self, std::void_t<typename owner_traits<object_of<Self>>::watch>> {
  using object = object_of<Self>;

public:
  explicit owner_watch(const volatile object* self)
      : object_(const_cast<const object*>(self)), watch_(object_) {}
  explicit owner_watch(const volatile object& self) : owner_watch(MOVENEXT_ADDRESS_OF(self)) {}
  owner_watch(const owner_watch&) = delete;
  owner_watch& operator=(const owner_watch&) = delete;
  ~owner_watch() {
    if (!object_) --detail::ending_orphans;
  }

  // The function's locals end next, and then the machine with this field.
  void abandon() noexcept {
    object_ = nullptr;
    ++detail::ending_orphans;
  }

  // Around a `group_wait`, which may take the function to another thread.
  void pause() noexcept {
    if (!object_) --detail::ending_orphans;
  }
  void resume() noexcept {
    if (!object_) ++detail::ending_orphans;
  }

  // Whether the function is abandoned while its object is being destroyed, and so is partly there.
  bool is_ending() const noexcept {
    if constexpr (std::is_same_v<decltype(watch_), async_owner::watch>)
      return !object_ && !watch_.is_forgotten();
    else
      return !object_ && !watch_.is_gone();
  }

  // A base class learns of the end last, when the members are gone.
  bool is_gone() const noexcept {
    return watch_.is_gone() || detail::part_ending::is_within(object_, sizeof(object));
  }

private:
  const object* object_;
  typename owner_traits<object>::watch watch_;
};

} // namespace gen
} // namespace movenext
