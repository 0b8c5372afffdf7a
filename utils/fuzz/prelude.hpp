// What generated programs call. With -DTWIN, task<T> is T and `await` is nothing. The definitions
// are in support.cpp, so that a batch of programs compiles little besides itself.
#ifndef FUZZ_PRELUDE_HPP
#define FUZZ_PRELUDE_HPP

#include <algorithm>
#include <array>
#include <cstdint>
#include <exception>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>

using U = unsigned;

void trace(const char* event, U value);
U note(U value);  // Traces the value and returns it.
bool flip();      // A coin whose sequence depends on the round.
bool more();      // A coin that ends up always false. It guards every loop and backward goto.
U& cell(U index); // Traces the index and returns one of a few globals.

// Traces its construction and destruction, and any use outside its lifetime or at a new address.
class Thing {
public:
  U get() const;
  U plus(U value) const;
  explicit operator bool() const;
  Thing& operator=(const Thing&) = delete;

protected:
  explicit Thing(U value);
  Thing(const Thing& other);
  Thing(Thing&& other) noexcept; // Silent, as is the end of `other`: a task may move its result.
  ~Thing();

private:
  const Thing* home = this;
  U id;
  bool moved = false;
};

struct Obj : Thing {
  explicit Obj(U value);
  Obj(const Obj& other);
  Obj(Obj&& other) noexcept;
  ~Obj();
  const Obj& operator<<(U value) const;
};

struct Pin : Thing {
  explicit Pin(U value);
  Pin(const Pin&) = delete;
  ~Pin();
};

struct Converted : Thing {
  Converted(U value);
  ~Converted();
};

struct Range : Thing {
  explicit Range(U value);
  ~Range();
  U* begin();
  U* end();
  U items[2];
};

// Has `dispose_async`. In the twin, a variable of the class is a Held, whose destructor does the
// same.
template <bool MayThrow> struct Disposable;
using Res = Disposable<false>;
using Fragile = Disposable<true>;
// Traces. If no exception is leaving the scope, this sometimes throws one where it may.
void dispose(const Thing& thing, bool is_left_by_error, bool may_throw);

struct Record {
  Obj first;
  U number;
  Obj last;
};

struct Pair {
  U left, right;
  U sum() const;
  U difference() const;
  bool less() const;
};

// Only counted: C++ compilers disagree on when a result dies if the function then throws.
struct Box {
  Box(U number);
#if !defined(TWIN)
  Box(Box&& other) noexcept;
  ~Box();
#endif
  U value;
};

// Copies are traced. The end of the thrown object is traced in programs that ask for it.
struct Error {
  explicit Error(U value);
  Error(const Error& other);
  ~Error();
  U id;
  bool is_copy = false;
};
struct Fatal : Error {
  using Error::Error;
};

// `mix(a, b)` and `Mix(a, b).value` leave the order of a and b open; `Mix{a, b}.value` fixes it.
struct Mix {
  Mix(U a, U b, U c);
  Mix(const Thing& a, U b);
  Mix(U a, const Thing& b);
  U value;
};
U mix(U a, U b, U c);
U mix(const Thing& a, U b);
U mix(U a, const Thing& b = Obj(77));

struct Sink {
  Sink(Obj a, U b);
  U value;
};
U sink(Obj a, U b);

U convert(const Converted& value);
U defaulted(const Thing& value = Pin(78));
U adopt(const Pin* made); // Deletes it.
U total(std::initializer_list<U> values);
U current_error();    // The id of the exception being handled.
U risky_now(U value); // Traces the value, and sometimes throws it.

// For the programs about addresses, which keep one in a slot and look at it after an await.
using Slot = const U*;
inline const U nothing = 0; // So that std::max(x, nothing) is x.
U look(Slot slot);          // Traces what the slot points to.
U keep(Slot& slot, const U& place);
U keep_pointer(Slot& slot, const void* place);
extern const std::function<U(Slot&, const U&)> keeper;
extern const std::function<U(Slot&, const std::string&)> text_keeper;
U second(U, U value);

template <class Make> auto made_by(Make make) { return make(); }
template <class T> struct Shell {
  U first;
  T part;
};
template <class T> struct Row {
  T parts[1];
};

#if defined(TWIN)

#define await
template <class T = void> using task = T;
template <class T = void> using lazy_task = T;
template <class T> using Later = T;
using Risky = U;
struct Next {};
inline void park(Next) {}

template <class Awaiter> U awaited(Awaiter&& awaiter) {
  if (!awaiter.is_completed()) awaiter.on_completed(Next());
  return awaiter.get_result();
}

inline void hop() {}
inline U hop(U value) { return value; }
inline U risky(U value) { return risky_now(value); }

// Runs `body` once: in finish() if control gets there, or else when a jump leaves the scope.
template <class Body> struct Finally {
  Body body;
  std::exception_ptr pending = nullptr;
  bool has_run = false;

  void finish() {
    has_run = true;
    body();
    if (pending) std::rethrow_exception(pending);
  }
  ~Finally() noexcept(false) {
    if (!has_run) body();
  }
};
template <class Body> Finally(Body) -> Finally<Body>;

template <class T> struct Holding {
  using type = T;
};
template <bool MayThrow> struct Holding<Disposable<MayThrow>> {
  struct type : Disposable<MayThrow> {
    using Disposable<MayThrow>::Disposable;
    ~type() noexcept(false) { dispose(*this, std::uncaught_exceptions() > unwinding, MayThrow); }
    int unwinding = std::uncaught_exceptions();
  };
};
template <class T> using Held = typename Holding<T>::type;

#else

#include <movenext/gen/lowering.hpp>
#include <movenext/lazy_task.hpp>
#include <movenext/syntax.hpp>
#include <movenext/task.hpp>

using movenext::lazy_task;
using movenext::task;
using Next = movenext::continuation;

bool is_ready();
void park(Next next);

// A machine starts on the stack only if the tool sees that its awaiters keep their address private.
struct Pause {
  bool is_completed() const { return is_ready(); }
  void on_completed(Next next) const { park(next); }
};
template <class T> struct Later : Pause {
  T value;
  T get_result() { return static_cast<T&&>(value); }
};
template <> struct Later<void> : Pause {
  void get_result() const {}
};
struct Risky : Pause {
  U value;
  U get_result() const { return risky_now(value); }
};

struct Disposal : Pause {
  const Thing& thing;
  bool is_left_by_error, may_throw;
  void get_result() const { dispose(thing, is_left_by_error, may_throw); }
};

inline Later<void> hop() { return {}; }
inline Later<U> hop(U value) { return {{}, value}; }
inline Risky risky(U value) { return {{}, value}; }

#endif

template <bool MayThrow> struct Disposable : Thing {
  Disposable(U value) : Thing(value) {}
  Disposable(const Disposable&) = delete;
  explicit operator bool() const { return get(), more(); } // So it can be a loop's condition.
#if !defined(TWIN)
  Disposal dispose_async(const std::exception_ptr& error) const {
    return {{}, *this, error != nullptr, MayThrow};
  }
#endif
};

Later<Obj> hop(Obj value);
Later<bool> hop_if(bool value);
Later<U&> hop_ref(U& place);
Later<const Thing&> hop_view(const Thing& thing);
task<U> relay(task<U> running); // Hides the callee, so that the call cannot be fused.

struct Program {
  Program(U seed, bool traces_errors, task<U> (*entry)(U));
};

#endif
