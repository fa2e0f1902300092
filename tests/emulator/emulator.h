// What the parts of the emulator share. They are built without sanitizers, which lets them touch
// memory that the code under test may not.
#ifndef KRILL_EMULATOR_EMULATOR_H
#define KRILL_EMULATOR_EMULATOR_H

#include <hip/hip_runtime.h>

#include <mutex>

namespace emulator {

constexpr unsigned max_block_size = 1024;
// Fresh memory is full of this byte, which makes a NaN of every float and -1 of every integer.
constexpr unsigned char poison = 0xff;

// device.cpp

struct Settings {
    int wavefront_width;
    bool backwards;
};
const Settings &settings();

// Misuse ends the program: an error code could be taken for a failure that a test expects.
[[noreturn]] void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Keeps an error for hipGetLastError, and returns it.
hipError_t remember(hipError_t error);

// Held in every runtime call that has state. Kernels run under it, on whichever host thread waits.
using Lock = std::lock_guard<std::mutex>;
extern std::mutex device_mutex;

// The handles and allocations that are alive. Any that are left at exit count as leaks.
void track(const void *object, const char *kind);
void require_alive(const void *object, const char *kind);
void untrack(const void *object, const char *kind);

// access.cpp

enum class Space {
    host,   // Out of reach for kernels.
    device, // Out of reach for the host.
    mapped,
    builtin // Stacks, shared memory, arguments, constants.
};

struct Region {
    uintptr_t begin, end;
    Space space;
};

void add_region(const void *begin, size_t bytes, Space space);
void remove_region(const void *begin);
Region region_at(const void *address);

// While this is set, the calling host thread may touch only what a kernel may.
extern thread_local bool in_kernel;

// memcpy and memset that no sanitizer sees.
void copy_unchecked(void *to, const void *from, size_t bytes);
void fill_unchecked(void *to, int value, size_t bytes);

// threads.cpp

void run_grid(unsigned blocks, unsigned threads, void (*run)(const void *), const void *call,
              size_t call_bytes);

} // namespace emulator

#endif
