// Keeping packs in a machine, and awaiting inside a pack expansion.
#pragma once

#include <movenext/gen/storage.hpp>

#include <cstddef>
#include <tuple>
#include <utility>

namespace movenext::gen {

// Builds the field that holds a pack, from the references that the stub passes.
template <class Pack, class... References> Pack take_pack(std::tuple<References...>& arguments) {
  return std::make_from_tuple<Pack>(std::move(arguments));
}

namespace inner {
struct pack_position {
  std::size_t pack, element;
};

template <std::size_t... Sizes> constexpr pack_position find_element(std::size_t index) noexcept {
  const std::size_t sizes[] = {Sizes...};
  pack_position found{0, index};
  while (found.element >= sizes[found.pack]) found.element -= sizes[found.pack++];
  return found;
}

template <std::size_t Index, class... Tuples>
auto& element_of(std::tuple<Tuples&...> packs) noexcept {
  constexpr pack_position found = find_element<std::tuple_size_v<Tuples>...>(Index);
  return std::get<found.element>(std::get<found.pack>(packs));
}

template <class Body, class Packs, std::size_t... Indices>
void expand(Body& body, [[maybe_unused]] Packs packs, std::index_sequence<Indices...>) {
  body(inner::element_of<Indices>(packs)...);
}
} // namespace inner

// Calls `body` with the elements of every tuple, which makes them packs again. For a long pack,
// `std::tuple_cat` would take most of the compiler's time.
template <class Body, class... Tuples> void expand(Body body, Tuples&... packs) {
  inner::expand(body, std::tie(packs...),
                std::make_index_sequence<(std::tuple_size_v<Tuples> + ...)>());
}

namespace inner {
struct cell_link {
  cell_link* previous;
  void (*destroy)(cell_link&);
};
} // namespace inner

// Room for one element's temporary. `Anchor` names an expanded pack, in case T does not.
template <class T, class Anchor> struct cell : inner::cell_link {
  cell() noexcept {} // NOLINT(modernize-use-equals-default): the union would delete it.
  cell(const cell&) = delete;
  cell& operator=(const cell&) = delete;
  ~cell() {} // NOLINT(modernize-use-equals-default): `built_elements` destroys the value.

  T& operator*() noexcept { return value; }

  union {
    T value;
  };
};

template <class Cell> using cell_type = decltype(std::remove_reference_t<Cell>::value);

// The cells of an expansion that hold a value. They are destroyed newest first.
class built_elements {
public:
  built_elements() = default;
  built_elements(const built_elements&) = delete;
  built_elements& operator=(const built_elements&) = delete;
  ~built_elements() {
    for (; newest_; newest_ = newest_->previous) newest_->destroy(*newest_);
  }

  template <class Cell> void push(Cell& built) noexcept {
    built.previous = std::exchange(newest_, &built);
    built.destroy = [](inner::cell_link& link) { inner::destroy(*static_cast<Cell&>(link)); };
  }

  void seek(std::size_t index) noexcept { to_skip_ = index; }
  bool is_sought_next() noexcept { return to_skip_-- == 0; }

private:
  inner::cell_link* newest_ = nullptr;
  std::size_t to_skip_ = 0;
};

// The partial results of a left fold whose operator is overloaded, and so has to be applied to each
// element before the next is awaited. Operands are given as slots.
template <class Operator, class... Slots> struct partial_results {
  void step(std::size_t, built_elements&, Operator, Slots&...) noexcept {}
  template <class Only> decltype(auto) result(Only& only) noexcept { return only.forward(); }
};

template <class Operator, class Left, class Right, class... Rest>
struct partial_results<Operator, Left, Right, Rest...> {
  using slot_type = slot<std::invoke_result_t<Operator, decltype(std::declval<Left&>().forward()),
                                              decltype(std::declval<Right&>().forward())>>;

  // Applies the operator whose right operand is number `index`, counted from 0.
  void step(std::size_t index, built_elements& built, Operator apply, Left& left, Right& right,
            Rest&... rest) {
    if (index == 0) return;
    if (index > 1) return later.step(index - 1, built, apply, *first, rest...);
    ::new (at(*first)) slot_type{apply(left.forward(), right.forward())};
    built.push(first);
  }
  decltype(auto) result(Left&, Right&, Rest&... rest) noexcept {
    return later.result(*first, rest...);
  }

  cell<slot_type, void> first;
  partial_results<Operator, slot_type, Rest...> later;
};

template <class Operator, class... Slots>
partial_results<Operator, Slots...> partial_results_of(Operator, Slots&...);

// Called for each element in turn after `seek`, this is true for the one that was sought. `Anchor`
// ties the call to the expanded pack.
template <class Anchor> bool reaches(built_elements& elements) noexcept {
  return elements.is_sought_next();
}

} // namespace movenext::gen
