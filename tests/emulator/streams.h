// The queue of work. All of these need the device's mutex.
#ifndef KRILL_EMULATOR_STREAMS_H
#define KRILL_EMULATOR_STREAMS_H

#include "tests/emulator/emulator.h"

#include <functional>

namespace emulator {

using Work = std::function<void()>;

// Work that waits for other processes sets this, and is then run again.
extern bool is_unfinished;

// Queues the work, or records it if the stream is being captured.
void submit(hipStream_t stream, Work work);

void finish(hipStream_t stream);
void finish_all_streams();

bool is_captured(hipStream_t stream);

// Fails if some capture forbids the calling host thread to allocate or wait.
void forbid_in_capture(const char *call);

} // namespace emulator

#endif
