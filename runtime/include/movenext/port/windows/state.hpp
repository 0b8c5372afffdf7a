// A program and each of its DLLs have their own copy of an inline variable. So each variable that
// they must share is a reference to an object on the heap, which all of them look up by its name.
#pragma once

#include <movenext/port/config.hpp>
#include <movenext/port/windows/api.hpp>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>

#if defined(__GLIBCXX__) && !defined(_GLIBCXX_HAS_GTHREADS)
#error "movenext needs std::thread: use MinGW's posix threads, as in x86_64-w64-mingw32-g++-posix"
#endif

#if defined(MOVENEXT_GNU)
#define MOVENEXT_SIGNATURE __PRETTY_FUNCTION__
#elif defined(_MSC_VER)
#define MOVENEXT_SIGNATURE __FUNCSIG__
#else
#define MOVENEXT_SIGNATURE __func__
#endif

// Even for the process the reference is a thread's, since that is bound on first use, whatever the
// order in which files are initialised. MinGW's GCC cannot link one that is `inline`.
#define MOVENEXT_PER_PROCESS(type, name, ...)                                                      \
  static thread_local MOVENEXT_BIND(of_process, "", , type, name, __VA_ARGS__)
#define MOVENEXT_PER_THREAD(type, name, ...)                                                       \
  static thread_local MOVENEXT_BIND(of_thread, "", , type, name, __VA_ARGS__)
#define MOVENEXT_STATIC_PER_PROCESS(type, name, ...)                                               \
  static MOVENEXT_BIND(of_process, MOVENEXT_SIGNATURE, &, type, name, __VA_ARGS__)
#define MOVENEXT_STATIC_PER_THREAD(type, name, ...)                                                \
  static thread_local MOVENEXT_BIND(of_thread, MOVENEXT_SIGNATURE, &, type, name, __VA_ARGS__)

#define MOVENEXT_BIND(owner, scope, capture, type, name, ...)                                      \
  type& name = ::movenext::detail::windows::registry::owner().find<type>(                          \
      scope, #name, [capture]() -> ::std::remove_const_t<type> { return __VA_ARGS__; })

namespace movenext::detail {
namespace windows {

// The runtime cannot go on without its variables.
template <class T> T required(T result) noexcept {
  if (result) return result;
  std::fputs("movenext: Windows has no room for the runtime's state\n", stderr);
  std::abort();
}

inline void* allocate(std::size_t bytes) noexcept {
  return required(HeapAlloc(GetProcessHeap(), 0, bytes));
}

// Objects that are made on first use, and whose destructors never run.
class named_objects {
public:
  // If two threads race, both make one, and the loser's is left unused.
  template <class T, class Make> T& find(const char* scope, const char* name, Make make) {
    entry wanted{nullptr, scope, name, sizeof(T), nullptr};
    void* object = find(wanted, first_.load());
    if (!object) {
      auto* const memory = static_cast<char*>(allocate(sizeof(entry) + sizeof(T) + alignof(T)));
      rollback undo([&] { HeapFree(GetProcessHeap(), 0, memory); });
      char* const end = memory + sizeof(entry) + alignof(T);
      wanted.object = end - reinterpret_cast<std::uintptr_t>(end) % alignof(T);
      ::new (wanted.object) std::remove_const_t<T>(make());
      undo.dismiss();
      object = add(*::new (memory) entry(wanted));
    }
    return *static_cast<T*>(object);
  }

  void free() noexcept {
    for (entry* next = first_.load(); next;)
      HeapFree(GetProcessHeap(), 0, swap_in(next, next->next));
  }

private:
  struct entry {
    entry* next;
    const char *scope, *name;
    std::size_t bytes;
    void* object;
  };

  static void* find(const entry& wanted, const entry* next) noexcept {
    for (; next; next = next->next)
      if (next->bytes == wanted.bytes && std::strcmp(next->name, wanted.name) == 0 &&
          std::strcmp(next->scope, wanted.scope) == 0)
        return next->object;
    return nullptr;
  }

  void* add(entry& made) noexcept {
    while (!first_.compare_exchange_weak(made.next, &made))
      if (void* const earlier = find(made, made.next)) return earlier;
    return made.object;
  }

  std::atomic<entry*> first_{nullptr};
};

class registry {
public:
  static named_objects& of_process() noexcept { return instance().objects_; }

  static named_objects& of_thread() noexcept {
    registry& self = instance();
    if (void* const known = TlsGetValue(self.slot_)) return static_cast<thread*>(known)->objects;
    self.free_ended_threads();
    auto* const made = ::new (allocate(sizeof(thread))) thread;
    required(TlsSetValue(self.slot_, made));
    self.add(*made);
    return made->objects;
  }

private:
  struct thread {
    thread* next = nullptr;
    void* handle = required(OpenThread(right_to_wait, 0, GetCurrentThreadId()));
    named_objects objects;
  };

  registry() noexcept { required(slot_ != no_slot); }

  static registry& instance() noexcept {
    static registry& only = join();
    return only;
  }

  // The modules meet in a piece of memory whose name only they can know. It starts as zeros.
  static registry& join() noexcept {
    keep_own_module();
    char name[64];
    std::snprintf(name, sizeof name, "movenext-%lu-%p", GetCurrentProcessId(), GetProcessHeap());
    void* const no_file = reinterpret_cast<void*>(std::intptr_t{-1});
    void* const memory =
        required(CreateFileMappingA(no_file, nullptr, page_read_write, 0, sizeof(void*), name));
    auto& meeting_point = *static_cast<std::atomic<registry*>*>(
        required(MapViewOfFile(memory, map_for_writing, 0, 0, 0)));
    registry* known = meeting_point.load();
    if (known) return *known;
    auto* const made = ::new (allocate(sizeof(registry))) registry;
    return meeting_point.compare_exchange_strong(known, made) ? *made : *known;
  }

  void add(thread& added) noexcept {
    added.next = threads_.load();
    while (!threads_.compare_exchange_weak(added.next, &added)) {
    }
  }

  // A later thread does this, because Windows calls nothing after the last `thread_local`'s
  // destructor, which may still use the runtime.
  void free_ended_threads() noexcept {
    for (thread* next = threads_.exchange(nullptr); next;) {
      thread& seen = *swap_in(next, next->next);
      if (WaitForSingleObject(seen.handle, 0) != 0) {
        add(seen);
        continue;
      }
      CloseHandle(seen.handle);
      seen.objects.free();
      HeapFree(GetProcessHeap(), 0, &seen);
    }
  }

  const dword slot_ = TlsAlloc();
  named_objects objects_;
  std::atomic<thread*> threads_{nullptr};
};

} // namespace windows

#if defined(WIN_PTHREADS_H)
// MinGW frees a thread's `thread_local`s before it destroys them, and would leak those that a
// destructor used again. It has no such fault with the destructor of a key.
template <void (*Function)() noexcept> void at_thread_exit() noexcept {
  static pthread_key_t key = [] {
    pthread_key_t made{};
    windows::required(pthread_key_create(&made, [](void*) { Function(); }) == 0);
    return made;
  }();
  pthread_setspecific(key, &key);
}
#define MOVENEXT_HAS_THREAD_EXIT 1
#endif

} // namespace movenext::detail
