/* Gathers the __shared__ variables, so that the emulator can poison them between blocks. */
SECTIONS {
    .emulated_shared : {
        emulator_shared_begin = .;
        *(.bss.*emulated_shared*)
        emulator_shared_end = .;
    }
} INSERT BEFORE .bss;
