// The little of Windows that the runtime calls. <windows.h> would take names such as `min` and
// `ERROR` from every user, so it is declared here, with the same types.
#pragma once

#include <cstddef>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-*,cert-dcl*)
struct _SECURITY_ATTRIBUTES;
struct HINSTANCE__;

namespace movenext::detail::windows {

using dword = unsigned long;
using size = std::conditional_t<sizeof(void*) == sizeof(dword), dword, unsigned long long>;
using procedure = std::ptrdiff_t(__stdcall*)();

extern "C" {
__declspec(dllimport) int __stdcall CloseHandle(void*);
__declspec(dllimport) void* __stdcall CreateFileMappingA(void*, _SECURITY_ATTRIBUTES*, dword, dword,
                                                         dword, const char*);
__declspec(dllimport) void __stdcall FlushProcessWriteBuffers();
__declspec(dllimport) void* __stdcall GetCurrentProcess();
__declspec(dllimport) dword __stdcall GetCurrentProcessId();
__declspec(dllimport) dword __stdcall GetCurrentThreadId();
__declspec(dllimport) void __stdcall GetCurrentThreadStackLimits(size*, size*);
__declspec(dllimport) int __stdcall GetModuleHandleExW(dword, const wchar_t*, HINSTANCE__**);
__declspec(dllimport) HINSTANCE__* __stdcall GetModuleHandleW(const wchar_t*);
__declspec(dllimport) procedure __stdcall GetProcAddress(HINSTANCE__*, const char*);
__declspec(dllimport) int __stdcall GetProcessAffinityMask(void*, size*, size*);
__declspec(dllimport) void* __stdcall GetProcessHeap();
__declspec(dllimport) void* __stdcall HeapAlloc(void*, dword, size);
__declspec(dllimport) int __stdcall HeapFree(void*, dword, void*);
__declspec(dllimport) void* __stdcall MapViewOfFile(void*, dword, dword, dword, size);
__declspec(dllimport) void* __stdcall OpenThread(dword, int, dword);
__declspec(dllimport) dword __stdcall TlsAlloc();
__declspec(dllimport) void* __stdcall TlsGetValue(dword);
__declspec(dllimport) int __stdcall TlsSetValue(dword, void*);
__declspec(dllimport) void* __stdcall VirtualAlloc(void*, size, dword, dword);
__declspec(dllimport) dword __stdcall WaitForSingleObject(void*, dword);
}
// NOLINTEND(bugprone-reserved-identifier,readability-*,cert-dcl*)

inline constexpr dword page_read_write = 4, map_for_writing = 2, reset_memory = 0x80000,
                       right_to_wait = 0x100000, pin_module = 1, module_by_address = 4,
                       no_slot = 0xFFFFFFFF;

// The program or DLL that holds this copy of the runtime. From now on it stays loaded, since the
// runtime's state may point into it.
inline HINSTANCE__* keep_own_module() noexcept {
  static const wchar_t inside = 0;
  HINSTANCE__* module = nullptr;
  GetModuleHandleExW(pin_module | module_by_address, &inside, &module);
  return module;
}

} // namespace movenext::detail::windows
