// What Windows can tell or do beyond standard/system.hpp.
#pragma once

#include <movenext/port/windows/api.hpp>

#include <cstddef>
#include <cstdint>

namespace movenext::detail {

// A program is initialised on its main thread, but a DLL on any. No thread has the number zero.
inline const windows::dword main_thread =
    windows::keep_own_module() == windows::GetModuleHandleW(nullptr) ? windows::GetCurrentThreadId()
                                                                     : 0;

inline bool is_surely_main_thread() noexcept {
  return windows::GetCurrentThreadId() == main_thread;
}

inline void find_stack(std::uintptr_t& bottom, std::uintptr_t& top) noexcept {
  windows::size low = 0, high = 0;
  windows::GetCurrentThreadStackLimits(&low, &high);
  bottom = low;
  top = high;
}

// Zero if the process may use all. A mask shows no more than 64.
inline int allowed_cores() noexcept {
  windows::size allowed = 0, all = 0;
  if (!windows::GetProcessAffinityMask(windows::GetCurrentProcess(), &allowed, &all)) return 0;
  int count = 0;
  if (allowed != all)
    for (; allowed != 0; allowed &= allowed - 1) ++count;
  return count;
}

inline void discard_pages(void* address, std::size_t size) noexcept {
  windows::VirtualAlloc(address, size, windows::reset_memory, windows::page_read_write);
}

struct process_barrier {
  // Wine 8 has the call, but does nothing in it.
  static bool enable() noexcept {
    return !windows::GetProcAddress(windows::GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
  }
  static void pass() noexcept { windows::FlushProcessWriteBuffers(); }
};

} // namespace movenext::detail
