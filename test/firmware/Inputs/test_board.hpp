// What the firmware tests run on, in QEMU or on the host. Time passes only when the loop sleeps.
// One file of each program includes this.
#pragma once

#include <movenext/async.hpp>

#include <chrono>

#if defined(MOVENEXT_HAS_SYSTEM)
#include <cstdio>
#include <cstdlib>
#include <pthread.h>

inline void print(const char* text) { std::fputs(text, stdout), std::fflush(stdout); }
[[noreturn]] inline void power_off(bool has_failed) { std::_Exit(has_failed); }

// Calls `handler` as an interrupt, and returns when that has ended.
inline void interrupt(void (*handler)()) {
  pthread_t thread;
  const auto call = [](void* address) -> void* {
    (*static_cast<void (**)()>(address))();
    return nullptr;
  };
  pthread_create(&thread, nullptr, call, &handler);
  pthread_join(thread, nullptr);
}
#else
inline void print(const char* text) {
  asm volatile("movs r0, #4\n\tmov r1, %0\n\tbkpt 0xab" : : "r"(text) : "r0", "r1", "memory");
}
extern "C" [[noreturn]] void power_off(bool has_failed);

inline void (*volatile pending_handler)();
extern "C" void pendsv_handler() { pending_handler(); }

inline void interrupt(void (*handler)()) {
  pending_handler = handler;
  *reinterpret_cast<volatile unsigned*>(0xE000ED04) = 1U << 28;
  asm volatile("dsb\n\tisb" : : : "memory");
}
#endif

#define STRING(text) #text
#define LINE(number) STRING(number)
#define CHECK(...)                                                                                 \
  do {                                                                                             \
    if (!(__VA_ARGS__)) print("line " LINE(__LINE__) " failed\n"), power_off(true);                \
  } while (false)

using namespace movenext;
using namespace std::chrono_literals;

#if !defined(OWN_CLOCK)
inline std::chrono::nanoseconds fake_time;

std::chrono::nanoseconds movenext::board::now() { return fake_time; }
void movenext::board::sleep(std::chrono::nanoseconds until) {
  CHECK(until != until.max());
  fake_time = until;
}

// The time since the last call.
inline std::chrono::nanoseconds lap() {
  static std::chrono::nanoseconds last;
  return fake_time - std::exchange(last, fake_time);
}
#endif
