/* Fits QEMU's lm3s6965evb, a Cortex-M3, and its microbit, a Cortex-M0. */
MEMORY {
  flash (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  ram (rw)   : ORIGIN = 0x20000000, LENGTH = 16K
}

ENTRY(reset_handler)

SECTIONS {
  .text : {
    LONG(ORIGIN(ram) + LENGTH(ram))  /* The stack pointer. */
    KEEP(*(.vectors))
    *(.text .text.* .rodata .rodata.*)
    . = ALIGN(4);
    constructors_begin = .;
    KEEP(*(SORT(.init_array.*) .init_array))
    constructors_end = .;
  } > flash
  .ARM.exidx : { *(.ARM.exidx*) } > flash
  /DISCARD/ : { *(.fini_array*) }  /* Nothing exits, so globals are never destroyed. */

  .data : ALIGN(8) {
    data_begin = .;
    *(.data .data.*)
    data_end = .;
  } > ram AT > flash
  data_image = LOADADDR(.data);

  .bss (NOLOAD) : {
    bss_begin = .;
    *(.bss .bss.* COMMON)
    . = ALIGN(8);
    end = .;  /* Where newlib's heap would begin. */
  } > ram
}
