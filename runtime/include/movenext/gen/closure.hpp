// The captures of lambdas, in and around async functions.
#pragma once

#include <movenext/awaitable.hpp>

#include <cstddef>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

namespace movenext::gen {

// Keeps the captures of an async lambda alive for one of its calls.
using capture_owner = std::shared_ptr<const void>;

// The by-value captures of an async lambda, which has no way to know that its closure is a
// temporary. `Holder` is a plain lambda with the user's capture list; it returns references to what
// it captured. Running calls share the holder, and copying the closure copies it.
template <class Holder, bool = std::is_copy_constructible_v<Holder>> class shared_captures {
public:
  template <class Make>
  shared_captures(std::in_place_t, Make make) : block_(std::make_shared<block>(make)) {}
  shared_captures(shared_captures&&) noexcept = default;

  capture_owner share() const noexcept { return block_; }
  Holder& holder() const noexcept { return block_->holder; }

private:
  struct block {
    template <class Make> explicit block(Make& make) : holder(make()) {}
    Holder holder;
  };
  std::shared_ptr<block> block_;
};

template <class Holder>
class shared_captures<Holder, true> : public shared_captures<Holder, false> {
  using base = shared_captures<Holder, false>;

public:
  using base::base;
  shared_captures(shared_captures&&) noexcept = default;
  shared_captures(const shared_captures& other)
      : base(std::in_place, [&] { return std::as_const(other.holder()); }) {}
};

// `make()` returns the holder, which is then built where it stays.
template <class Make> auto share_captures(Make make) {
  return shared_captures<decltype(make())>(std::in_place, make);
}

// What a holder returns: a reference to each variable, and the value of `this`.
template <class... Captures> std::tuple<Captures...> capture_list(Captures&&... captures) noexcept {
  return std::tuple<Captures...>(std::forward<Captures>(captures)...);
}

template <std::size_t Index, class Shared>
auto captured(const Shared& captures) noexcept
    -> std::tuple_element_t<Index, decltype(captures.holder()())> {
  return std::get<Index>(captures.holder()());
}

// With an explicit object parameter, a by-value capture is const if the closure is.
template <class Shared, class Reference>
using const_like = std::conditional_t<std::is_const_v<std::remove_reference_t<Shared>>,
                                      const std::remove_reference_t<Reference>&, Reference>;

// Calls `stub` with the elements of a captured pack, which makes them a pack again.
template <class... Elements, class Stub>
decltype(auto) with_pack(std::tuple<Elements&...> elements, Stub stub) {
  return std::apply(stub, elements);
}

// Stands for `[*this]` in a lambda inside a machine, where `this` is not the user's object.
template <class T> class object_copy {
public:
  explicit object_copy(T* original) : object_(*original) {}

  T* get() noexcept { return std::addressof(object_); }
  const T* get() const noexcept { return std::addressof(object_); }

private:
  T object_;
};

} // namespace movenext::gen
