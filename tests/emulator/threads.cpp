// Runs a grid, one block after another, with barriers, shuffles and sleeps as the only switch
// points.
//
// A wavefront runs as far as it can before the next one starts, and so does each lane within it.
// Code that relies on any other pace therefore reads stale or poisoned values. A thread keeps a
// fiber only if it has to wait: otherwise the next thread runs on the same stack.
#include "tests/emulator/emulator.h"
#include "tests/emulator/fiber.h"

#include <algorithm>
#include <cfenv>

// From the linker: the executable's code and constants.
extern "C" char __executable_start[], __data_start[]; // NOLINT(bugprone-reserved-identifier)

namespace emulator {

Position position;

namespace {

// NVIDIA needs all lanes of a warp at a shuffle, however narrow the shuffle is.
constexpr int warp = 32;

// How often the sleepers of one block may be woken before they count as stuck.
constexpr int most_wakings = 1 << 18;

enum class State : unsigned char { unstarted, ready, at_shuffle, at_barrier, asleep, returned };

struct Thread {
    Fiber fiber;
    uint64_t offered, received;
    int source;
};

// The threads that have reached a barrier or shuffle, and wait for the rest.
struct Meeting {
    Site site;
    int arrived;
};

void (*kernel)(const void *);
alignas(64) char arguments[max_argument_bytes];

int block_size, wavefront_width, step;
State states[max_block_size];
Thread threads[max_block_size];
Meeting block_meeting, warp_meetings[max_block_size / warp];
int current, sleepers, wakings;
unsigned stacks_in_use;
bool shuffle_completed, block_met, shared_is_dirty = true;

int first_of(int begin, int end) {
    return step > 0 ? begin : end - 1;
}

// Finds the next thread that can run, going on from `thread`. Returns -1 if there is none.
int next_runnable(int thread) {
    for (;;) {
        const int begin = current & -wavefront_width;
        const int end = std::min(begin + wavefront_width, block_size);
        for (; thread >= begin && thread < end; thread += step)
            if (states[thread] <= State::ready) return thread;
        if (shuffle_completed)
            thread = first_of(begin, end);
        else if (thread < 0 || thread >= block_size)
            return -1;
        shuffle_completed = false;
        current = thread;
    }
}

void require_nobody_waiting(const Meeting &meeting, const char *what) {
    if (meeting.arrived > 0)
        fail("divergence: only %d threads reach the %s at %s:%d", meeting.arrived, what,
             meeting.site.file, meeting.site.line);
}

// Once nothing else can run. Returns the first of them.
int wake_sleepers() {
    if (++wakings > most_wakings)
        fail("no progress: a thread waits for something that no running block will do");
    std::replace(states, states + block_size, State::asleep, State::ready);
    sleepers = 0;
    current = first_of(0, block_size);
    return next_runnable(current);
}

// Makes the next thread current. Returns false at the end of the block.
bool advance() {
    settle_shared_accesses();
    current = next_runnable(current + step);
    if (current < 0 && sleepers > 0) current = wake_sleepers();
    if (current < 0 && block_meeting.arrived == block_size) {
        block_meeting.arrived = 0;
        forget_shared_accesses();
        for (int thread = 0; thread < block_size; thread++) states[thread] = State::ready;
        current = first_of(0, block_size);
    }
    if (current >= 0) {
        position.thread.x = static_cast<unsigned>(current);
        return true;
    }
    for (const Meeting &meeting : warp_meetings) require_nobody_waiting(meeting, "shuffle");
    require_nobody_waiting(block_meeting, "barrier");
    return false;
}

void run_threads() {
    do {
        kernel(arguments);
        states[current] = State::returned;
        if (!advance()) leave_fibers();
    } while (states[current] == State::unstarted);
    Fiber abandoned = nullptr;
    emulator_switch_fiber(&abandoned, threads[current].fiber);
}

void join(Meeting &meeting, State state, Site site) {
    if (meeting.arrived++ == 0) meeting.site = site;
    if (meeting.site.line != site.line)
        fail("divergence: threads wait both at %s:%d and at %s:%d", meeting.site.file,
             meeting.site.line, site.file, site.line);
    states[current] = state;
    block_met = true;
}

void wait() {
    const int self = current;
    advance();
    if (current == self) return;
    const bool started = states[current] != State::unstarted;
    emulator_switch_fiber(&threads[self].fiber, started ? threads[current].fiber
                                                        : new_fiber(stacks_in_use++, run_threads));
}

// As in HIP, a lane whose source lies outside its group of `width` keeps its own value.
int source_of(Shuffle kind, int operand, int width) {
    const int group = current & -width;
    int source = group + (operand & (width - 1));
    if (kind == Shuffle::butterfly) source = current ^ operand;
    if (kind == Shuffle::up) source = current - operand;
    if (kind == Shuffle::down) source = current + operand;
    return source >= group && source < group + width ? source : current;
}

void run_block(unsigned block) {
    if (shared_is_dirty)
        fill_unchecked(emulator_shared_begin, poison, emulator_shared_end - emulator_shared_begin);
    std::fill_n(states, block_size, State::unstarted);
    current = first_of(0, block_size);
    position.block.x = block;
    position.thread.x = static_cast<unsigned>(current);
    stacks_in_use = 1;
    block_met = false;
    wakings = 0;
    forget_shared_accesses();
    enter_fibers(new_fiber(0, run_threads));
    // Threads that never meet have no use for shared memory.
    shared_is_dirty = block_met;
}

bool add_builtin_regions() {
    add_region(__executable_start, __data_start - __executable_start, Space::builtin);
    add_region(emulator_shared_begin, emulator_shared_end - emulator_shared_begin, Space::shared);
    add_region(arguments, sizeof arguments, Space::builtin);
    add_region(&position, sizeof position, Space::builtin);
    return true;
}

} // namespace

void barrier(const char *file, int line) {
    join(block_meeting, State::at_barrier, {file, line});
    wait();
}

void sleep() {
    states[current] = State::asleep;
    sleepers++;
    wait();
}

uint64_t shuffle(Shuffle kind, uint64_t bits, int operand, int width, const char *file, int line) {
    if (width < 1 || width > wavefront_width || (width & (width - 1)) != 0)
        fail("a shuffle of width %d in a wavefront of %d, at %s:%d", width, wavefront_width, file,
             line);
    if (kind == Shuffle::butterfly && operand >= width)
        fail("a shuffle reaches outside its %d lanes, at %s:%d", width, file, line);
    Thread &self = threads[current];
    self.offered = bits;
    self.source = source_of(kind, operand, width);
    const int lanes = std::max(width, warp);
    const int begin = current & -lanes, end = std::min(begin + lanes, block_size);
    Meeting &meeting = warp_meetings[begin / warp];
    join(meeting, State::at_shuffle, {file, line});
    if (meeting.arrived == end - begin) {
        for (int lane = begin; lane < end; lane++) {
            const int source = threads[lane].source;
            threads[lane].received = source < end ? threads[source].offered : UINT64_MAX;
            states[lane] = State::ready;
        }
        meeting.arrived = 0;
        shuffle_completed = true;
    }
    wait();
    return self.received;
}

void run_grid(unsigned blocks, unsigned threads_per_block, void (*run)(const void *),
              const void *call, size_t call_bytes) {
    [[maybe_unused]] static const bool added = add_builtin_regions();
    kernel = run;
    copy_unchecked(arguments, call, call_bytes);
    block_size = static_cast<int>(threads_per_block);
    wavefront_width = settings().wavefront_width;
    step = settings().backwards ? -1 : 1;
    position = {{0, 0, 0}, {0, 0, 0}, threads_per_block, blocks, wavefront_width};

    // A GPU neither traps nor shares the host's rounding mode and exception flags.
    fenv_t host_environment;
    fegetenv(&host_environment);
    fesetenv(FE_DFL_ENV);
    for (unsigned i = 0; i < blocks; i++) run_block(step > 0 ? i : blocks - 1 - i);
    fesetenv(&host_environment);
}

} // namespace emulator
