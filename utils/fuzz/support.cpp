// Defines prelude.hpp, and runs each program of a batch in a process of its own.
// usage: BATCH suspend|ready|mixed
#include "prelude.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

namespace {

constexpr U rounds = 12, fuel_per_round = 24, max_programs = 4096, seconds_per_program = 20;

struct Entry {
  U seed;
  bool traces_errors;
  task<U> (*start)(U);
};
Entry programs[max_programs];
U program_count;

const Entry* running;
const char* mode;
U dice, fuel, counted, cells[3];

U roll(U& state, U sides) {
  state = state * 1664525u + 1013904223u;
  return (state >> 16) % sides;
}

} // namespace

void trace(const char* event, U value) { std::printf("%s %u\n", event, value); }
U note(U value) { return trace("note", value), value; }
bool flip() { return roll(dice, 2) == 0; }
bool more() {
  if (fuel == 0) return false;
  --fuel;
  return roll(dice, 3) != 0;
}
U& cell(U index) { return trace("cell", index), cells[index % 3]; }

Thing::Thing(U value) : id(value) { trace("+", id); }
Thing::Thing(const Thing& other) : id(other.get() + 1000) { trace("+copy", id); }
Thing::Thing(Thing&& other) noexcept : id(other.get()) { other.moved = true; }
Thing::~Thing() {
  if (home != this) trace("BAD DESTRUCTION", 0);
  if (!moved) trace("-", id);
  *const_cast<const Thing* volatile*>(&home) = nullptr;
}
U Thing::get() const {
  if (home != this || moved) trace("BAD USE", 0);
  return id;
}
U Thing::plus(U value) const { return note(get() + value); }
Thing::operator bool() const { return trace("test", get()), flip(); }

Obj::Obj(U value) : Thing(value) {}
Obj::Obj(const Obj&) = default;
Obj::Obj(Obj&&) noexcept = default;
Obj::~Obj() = default;
const Obj& Obj::operator<<(U value) const { return plus(value), *this; }
Pin::Pin(U value) : Thing(value) {}
Pin::~Pin() = default;
Converted::Converted(U value) : Thing(value) {}
Converted::~Converted() = default;
Range::Range(U value) : Thing(value), items{value, value + 1} {}
Range::~Range() = default;
U* Range::begin() { return items; }
U* Range::end() { return items + 2; }

U Pair::sum() const { return left + right; }
U Pair::difference() const { return left - right; }
bool Pair::less() const { return left < right; }

Error::Error(U value) : id(value) { ++counted; }
Error::Error(const Error& other) : id(other.id), is_copy(true) { ++counted, trace("+error", id); }
Error::~Error() {
  --counted;
  if (is_copy || running->traces_errors) trace(is_copy ? "-error" : "-thrown", id);
}

Mix::Mix(U a, U b, U c) : value(mix(a, b, c)) {}
Mix::Mix(const Thing& a, U b) : value(mix(a, b)) {}
Mix::Mix(U a, const Thing& b) : value(mix(a, b)) {}
U mix(U a, U b, U c) { return note(a + 3 * b + 7 * c); }
U mix(const Thing& a, U b) { return mix(a.get(), b, 1); }
U mix(U a, const Thing& b) { return mix(a, b.get(), 2); }

Sink::Sink(Obj a, U b) : value(sink(std::move(a), b)) {}
// C++ leaves open when a parameter dies, so this one is moved into a local.
U sink(Obj a, U b) { return Obj(std::move(a)).plus(b); }

U convert(const Converted& value) { return value.plus(1); }
U defaulted(const Thing& value) { return value.plus(2); }
U adopt(const Pin* made) {
  const U value = made->get();
  delete made;
  return value;
}
U total(std::initializer_list<U> values) {
  U result = 0;
  for (const U value : values) result = result * 5 + value;
  return note(result);
}

U current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return note(error.id);
  } catch (U value) {
    return note(value);
  }
}

U risky_now(U value) {
  trace("risky", value);
  switch (roll(dice, 12)) {
  case 0:
    throw Error(value);
  case 1:
    throw Fatal(value);
  case 2:
    throw value;
  default:
    return value;
  }
}

void dispose(const Thing& thing, bool is_left_by_error, bool may_throw) {
  trace(is_left_by_error ? "dispose after error" : "dispose", thing.get());
  if (may_throw && !is_left_by_error) risky_now(thing.get());
}

U look(Slot slot) {
  U value = 0;
  std::memcpy(&value, slot, sizeof value); // It may point to characters.
  return trace("look", value), value;
}
U keep(Slot& slot, const U& place) { return slot = &place, 0; }
U keep_pointer(Slot& slot, const void* place) { return slot = static_cast<Slot>(place), 0; }
const std::function<U(Slot&, const U&)> keeper = keep;
const std::function<U(Slot&, const std::string&)> text_keeper =
    [](Slot& slot, const std::string& text) { return keep_pointer(slot, text.data()); };
U second(U, U value) { return value; }

task<U> relay(task<U> started) { return started; }

#if defined(TWIN)

Box::Box(U number) : value(number) {}

Obj hop(Obj value) { return value; }
bool hop_if(bool value) { return value; }
U& hop_ref(U& place) { return place; }
// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a temporary's life is what is tested.
const Thing& hop_view(const Thing& thing) { return thing; }

static U finish(U result) { return result; }

#else

Box::Box(U number) : value(number) { ++counted; }
Box::Box(Box&& other) noexcept : value(other.value) { ++counted; }
Box::~Box() { --counted; }

static Next parked;
static U pause_dice;

static bool is_mode(const char* name) { return std::strcmp(mode, name) == 0; }

bool is_ready() { return is_mode("ready") || (is_mode("mixed") && roll(pause_dice, 2) == 0); }
void park(Next next) {
  if (is_mode("ready") || (is_mode("mixed") && roll(pause_dice, 3) == 0)) return next();
  parked = next;
}

Later<Obj> hop(Obj value) { return {{}, std::move(value)}; }
Later<bool> hop_if(bool value) { return {{}, value}; }
Later<U&> hop_ref(U& place) { return {{}, place}; }
Later<const Thing&> hop_view(const Thing& thing) { return {{}, thing}; }

// Spoils whatever a paused function left on the stack.
[[gnu::noinline]] static void scribble() {
  char bytes[8192];
  std::memset(bytes, 0xAB, sizeof bytes);
  asm volatile("" : : "r"(bytes) : "memory");
}

static U finish(task<U> started) {
  while (parked) {
    scribble();
    std::exchange(parked, {})();
  }
  if (!started.is_completed()) return trace("NEVER FINISHED", 0), 0;
  return std::move(started).get();
}

#endif

Program::Program(U seed, bool traces_errors, task<U> (*entry)(U)) {
  if (program_count == max_programs) std::abort();
  programs[program_count++] = {seed, traces_errors, entry};
}

// Starts the program deep enough in the stack that scribble() reaches all that it leaves there.
[[gnu::noinline]] static task<U> start(U round) {
  char gap[512];
  asm volatile("" : : "r"(gap) : "memory");
  return running->start(round);
}

static void run_round(U round) {
  trace("round", round);
  dice = running->seed * rounds + round;
  fuel = fuel_per_round;
  try {
    trace("result", finish(start(round)));
  } catch (...) {
    trace("escaped", current_error());
  }
  trace("alive", counted);
  for (const U value : cells) trace("global", value);
}

int main(int count, char** arguments) {
  if (count != 2) return 2;
  mode = arguments[1];
  for (running = programs; running != programs + program_count; ++running) {
    trace("\nprogram", running->seed);
    std::fflush(stdout);
    const pid_t child = fork();
    if (child < 0) return 1;
    if (child == 0) {
      alarm(seconds_per_program);
      dup2(STDOUT_FILENO, STDERR_FILENO);
      for (U round = 0; round < rounds; ++round) run_round(round);
      return 0;
    }
    int status = 0;
    waitpid(child, &status, 0);
    trace("status", static_cast<U>(status));
  }
}
