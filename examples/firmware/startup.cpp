// From reset to `main`, on any Cortex-M. Nothing here is particular to movenext.
#include <cstdint>

using Function = void (*)();

extern "C" {

// From link.ld.
extern char data_image[], data_begin[], data_end[], bss_begin[], end[];
extern const Function constructors_begin[], constructors_end[];

int program() asm("main");

// Ends QEMU, through semihosting.
[[noreturn]] void power_off(bool has_failed) {
  const std::uint32_t reason = has_failed ? 0x20023 : 0x20026;
  for (;;) asm volatile("movs r0, #0x18\n\tmov r1, %0\n\tbkpt 0xab" : : "r"(reason) : "r0", "r1");
}

void reset_handler() {
  const char *from = data_image;
  for (volatile char *to = data_begin; to != data_end;) *to++ = *from++;
  for (volatile char *to = bss_begin; to != end;) *to++ = 0;
  for (const Function *next = constructors_begin; next != constructors_end;) (*next++)();
  power_off(program() != 0);
}

void fault_handler() { power_off(true); }

// The program defines those that it enables.
[[gnu::weak]] void pendsv_handler();
[[gnu::weak]] void systick_handler();
[[gnu::weak]] void uart_handler();

} // extern "C"

[[gnu::section(".vectors"), gnu::used]] static const struct {
  Function reset = reset_handler, nmi = fault_handler, hard_fault = fault_handler, unused[10] = {};
  Function pendsv = pendsv_handler, systick = systick_handler;
  Function gpio[5] = {}, uart = uart_handler;
} vectors;
