// Finds races in shared memory: between two barriers, one thread changes a word that another reads
// or changes, and neither access is atomic.
//
// The compiler reports only the load of a read-modify-write. So every access notes the value that
// it found, and counts as a write if that has changed when the thread's turn ends.
#include "tests/emulator/emulator.h"

#include <cstdlib>
#include <sanitizer/common_interface_defs.h>

namespace emulator {
namespace {

constexpr int16_t nobody = -1, several = -2;

// There is one for each byte, but an aligned access uses only the first of each word.
struct History {
    uint32_t interval;
    int16_t writer, reader;
};

struct Access {
    const char *address;
    void *instruction;
    uint32_t found;
    bool is_word;
};

constexpr size_t most_unsettled = 4096;
Access unsettled[most_unsettled];
size_t unsettled_count = 0;

History *const histories =
    static_cast<History *>(calloc(emulator_shared_end - emulator_shared_begin, sizeof(History)));
uint32_t interval = 0;
bool in_atomic = false;

uint32_t value_at(const char *address, bool is_word) {
    return is_word ? *reinterpret_cast<const volatile uint32_t *>(address)
                   : static_cast<unsigned char>(*address);
}

int16_t this_thread() {
    return static_cast<int16_t>(threadIdx.x);
}

bool is_another(int16_t thread) {
    return thread != nobody && thread != this_thread();
}

[[noreturn]] void report(const Access &access, const char *does, const char *other_did) {
    char place[256];
    in_kernel = false;
    __sanitizer_symbolize_pc(access.instruction, "%s:%l", place, sizeof place);
    in_kernel = true;
    fail("a race in shared memory: %s %s what another thread has %s since the last barrier", place,
         does, other_did);
}

} // namespace

void note_shared_access(const void *address, size_t bytes, bool is_store, void *instruction) {
    if (in_atomic) return;
    const bool in_words = (reinterpret_cast<uintptr_t>(address) | bytes) % 4 == 0;
    const char *const first = static_cast<const char *>(address);
    for (const char *at = first; at < first + bytes; at += in_words ? 4 : 1) {
        if (unsettled_count == most_unsettled) settle_shared_accesses();
        const Access &access =
            unsettled[unsettled_count++] = {at, instruction, value_at(at, in_words), in_words};
        History &history = histories[at - emulator_shared_begin];
        if (history.interval != interval) history = {interval, nobody, nobody};
        if (is_store) continue;
        if (is_another(history.writer)) report(access, "reads", "written");
        history.reader = is_another(history.reader) ? several : this_thread();
    }
}

void settle_shared_accesses() {
    for (const Access *access = unsettled; access < unsettled + unsettled_count; access++) {
        if (value_at(access->address, access->is_word) == access->found) continue;
        History &history = histories[access->address - emulator_shared_begin];
        if (is_another(history.writer)) report(*access, "writes", "written");
        if (is_another(history.reader)) report(*access, "writes", "read");
        history.writer = this_thread();
    }
    unsettled_count = 0;
}

void forget_shared_accesses() {
    interval++;
}

void begin_atomic() {
    settle_shared_accesses();
    in_atomic = true;
}

void end_atomic() {
    in_atomic = false;
}

} // namespace emulator
