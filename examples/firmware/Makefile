# Needs movenext on the PATH, and Debian's gcc-arm-none-eabi, libstdc++-arm-none-eabi-newlib and
# qemu-system-arm.
CXX = movenext compile arm-none-eabi-g++
CPU = cortex-m3
CXXFLAGS = -std=c++17 -mcpu=$(CPU) -mthumb -Os -Wall -Wextra -fno-exceptions -fno-rtti \
  -fno-use-cxa-atexit -ffunction-sections -fdata-sections -DMOVENEXT_NO_HEAP
LDFLAGS = -T link.ld -nostartfiles --specs=nano.specs -Wl,--gc-sections

firmware.elf: main.o startup.o link.ld
	$(CXX) $(CXXFLAGS) $(LDFLAGS) main.o startup.o -o $@

main.o: hardware.hpp

.PHONY: run
run: firmware.elf
	qemu-system-arm -M lm3s6965evb -display none -serial stdio -semihosting -kernel $<
