#include "tests/emulator/fiber.h"

#include "tests/emulator/emulator.h"

#include <sanitizer/common_interface_defs.h>
#include <sys/mman.h>

#if !defined(__x86_64__) || !defined(__linux__)
#error "The emulator runs only on x86-64 Linux"
#endif

// Saves and restores the six registers that a callee must preserve.
asm(R"(
    .pushsection .text
    .globl emulator_switch_fiber
    .type emulator_switch_fiber, @function
emulator_switch_fiber:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret
    .popsection
)");

namespace emulator {
namespace {

constexpr size_t saved_registers = 6;
constexpr size_t page = 4096;
// Room for a sanitizer's report. Only the pages that are touched cost memory.
constexpr size_t stack_bytes = 63 * page;
constexpr size_t pool_bytes = max_block_size * stack_bytes;

Fiber host;
const void *host_stack;
size_t host_stack_bytes;

char *map_pool() {
    void *memory = mmap(nullptr, pool_bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) fail("no memory for the stacks");
    auto *stacks = static_cast<char *>(memory);
    for (size_t guard = 0; guard < pool_bytes; guard += stack_bytes)
        if (mprotect(stacks + guard, page, PROT_NONE) != 0) fail("no guard pages for the stacks");
    add_region(stacks, pool_bytes, Space::builtin);
    return stacks;
}

char *pool() {
    static char *const stacks = map_pool();
    return stacks;
}

} // namespace

Fiber new_fiber(unsigned stack, void (*entry)()) {
    // Staggered tops keep the stacks out of each other's cache sets.
    char *top = pool() + (stack + 1) * stack_bytes - size_t{stack} * 448 % page;
    auto *words = reinterpret_cast<uintptr_t *>(top);
    *--words = 0; // The return address of `entry`, which ends a stack trace.
    *--words = reinterpret_cast<uintptr_t>(entry);
    *--words = 0; // The frame pointer.
    return words - (saved_registers - 1);
}

// To AddressSanitizer the whole pool is one stack, so it need not hear of switches inside it.
void enter_fibers(Fiber first) {
    __sanitizer_start_switch_fiber(nullptr, pool(), pool_bytes);
    __sanitizer_finish_switch_fiber(nullptr, &host_stack, &host_stack_bytes);
    in_kernel = true;
    emulator_switch_fiber(&host, first);
    in_kernel = false;
    __sanitizer_start_switch_fiber(nullptr, host_stack, host_stack_bytes);
    __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
}

void leave_fibers() {
    Fiber abandoned = nullptr;
    emulator_switch_fiber(&abandoned, host);
}

} // namespace emulator
