// Streams, events, graphs and launches.
//
// All streams feed one queue, and work leaves it only when the host waits for that work or for
// something later. So a host that looks at a result without waiting sees the old value.
#include "tests/emulator/streams.h"

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <utility>
#include <vector>

// The position in the queue after some piece of work.
using Ticket = uint64_t;

struct ihipGraph {
    std::vector<emulator::Work> nodes;
    int open_forks = 0;
};

struct hipGraphExec {
    std::shared_ptr<const ihipGraph> graph;
};

struct ihipStream_t {
    bool waits_for_null_stream = false;
    Ticket last = 0;
    hipGraph_t capture = nullptr;
    bool captured_globally = false;
    bool is_fork = false; // It has joined the capture of another stream.
    int device = emulator::current_device;
};

struct ihipEvent_t {
    Ticket recorded = 0;
    ihipStream_t *captured_in = nullptr;
    int device = emulator::current_device;
};

namespace emulator {
namespace {

constexpr size_t max_queue_length = 4096;

std::deque<Work> queue;
Ticket finished = 0;
std::map<int, ihipStream_t> null_streams; // One for each device.
int blocking_captures = 0, global_captures = 0;
thread_local int own_captures = 0, own_global_captures = 0;
thread_local hipStreamCaptureMode own_mode = hipStreamCaptureModeGlobal;

const char *kind_of(hipStream_t) {
    return "stream";
}
const char *kind_of(hipEvent_t) {
    return "event";
}
const char *kind_of(hipGraph_t) {
    return "graph";
}
const char *kind_of(hipGraphExec_t) {
    return "executable graph";
}

template <typename Object>
hipError_t create(Object **object, Object value) {
    if (is_refused(kind_of(*object))) return remember(hipErrorOutOfMemory);
    *object = new Object(std::move(value));
    track(*object, kind_of(*object));
    return hipSuccess;
}

template <typename Object>
Object &use(Object *object) {
    require_alive(object, kind_of(object));
    return *object;
}

template <typename Object>
hipError_t destroy(Object *object) {
    const Lock lock(device_mutex);
    untrack(object, kind_of(object));
    delete object;
    return hipSuccess;
}

ihipStream_t &use_stream(hipStream_t stream) {
    if (stream) return use(stream);
    if (blocking_captures > 0) fail("use of the null stream during stream capture");
    return null_streams[current_device];
}

ihipStream_t &use_uncaptured(const char *call, hipStream_t stream) {
    if (is_captured(stream)) fail("%s during stream capture", call);
    return use_stream(stream);
}

void count_capture(const ihipStream_t &stream, int change) {
    own_captures += change;
    if (stream.waits_for_null_stream) blocking_captures += change;
    if (!stream.captured_globally) return;
    global_captures += change;
    own_global_captures += change;
}

// Returns whether it got there, which only another library's work can prevent.
bool try_until(Ticket ticket) {
    for (; finished < ticket; finished++) {
        queue.front()();
        if (std::exchange(is_unfinished, false)) return false;
        queue.pop_front();
    }
    return true;
}

void run_until(Ticket ticket) {
    while (!try_until(ticket)) continue;
}

// A fork begins where it waits for the capture, and ends where the capture waits for it.
void wait_within_capture(ihipStream_t &waiting, ihipStream_t &awaited) {
    if (!awaited.capture || awaited.is_fork != (waiting.capture == awaited.capture))
        fail("a wait within a capture that is neither a fork nor a join");
    awaited.capture->open_forks += awaited.is_fork ? -1 : 1;
    ihipStream_t &fork = awaited.is_fork ? awaited : waiting;
    fork.capture = fork.is_fork ? nullptr : awaited.capture;
    fork.is_fork = !fork.is_fork;
}

} // namespace

bool is_unfinished = false;

void submit(hipStream_t stream, Work work) {
    ihipStream_t &target = use_stream(stream);
    if (target.device != current_device)
        fail("work for a stream of device %d, while device %d is current", target.device,
             current_device);
    if (target.capture) {
        target.capture->nodes.push_back(std::move(work));
        return;
    }
    if (queue.size() >= max_queue_length) try_until(finished + 1);
    queue.push_back(std::move(work));
    target.last = finished + queue.size();
    if (target.waits_for_null_stream) null_streams[current_device].last = target.last;
}

void finish(hipStream_t stream) {
    run_until(use_uncaptured("a wait", stream).last);
}

void finish_all_streams() {
    run_until(finished + queue.size());
}

bool is_captured(hipStream_t stream) {
    return use_stream(stream).capture != nullptr;
}

void forbid_in_capture(const char *call) {
    // Stricter than HIP for a capture in thread-local mode, which is Krill's own.
    const int forbidding = own_mode == hipStreamCaptureModeGlobal        ? global_captures
                           : own_mode == hipStreamCaptureModeThreadLocal ? own_global_captures
                                                                         : 0;
    if (forbidding > 0 || own_captures > own_global_captures)
        fail("%s during stream capture", call);
}

void launch(dim3 grid, dim3 block, size_t dynamic_shared, hipStream_t stream,
            void (*run)(const void *), const void *call, size_t call_bytes) {
    const Lock lock(device_mutex);
    if (grid.y != 1 || grid.z != 1 || block.y != 1 || block.z != 1 || dynamic_shared != 0)
        fail("only one-dimensional launches with static shared memory are emulated");
    const uint64_t threads = uint64_t{grid.x} * block.x;
    if (threads == 0 || threads > UINT32_MAX || block.x > max_block_size)
        fail("an invalid launch of %u blocks of %u threads", grid.x, block.x);
    std::vector<char> copy(call_bytes);
    copy_unchecked(copy.data(), call, call_bytes);
    submit(stream, [=, device = current_device, copy = std::move(copy)] {
        run_on(device);
        run_grid(grid.x, block.x, run, copy.data(), copy.size());
    });
}

} // namespace emulator

using namespace emulator;

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
    const Lock lock(device_mutex);
    return create(stream, ihipStream_t{flags != hipStreamNonBlocking});
}

hipError_t hipStreamDestroy(hipStream_t stream) {
    const hipError_t error = hipStreamSynchronize(stream);
    return error == hipSuccess ? destroy(stream) : error;
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
    const Lock lock(device_mutex);
    forbid_in_capture(__func__);
    finish(stream);
    return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned /*flags*/) {
    const Lock lock(device_mutex);
    return create(event, ihipEvent_t{});
}

hipError_t hipEventDestroy(hipEvent_t event) {
    return destroy(event);
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    const Lock lock(device_mutex);
    if (use(event).device != use_stream(stream).device)
        fail("an event and a stream of different devices");
    event->recorded = use_stream(stream).last;
    event->captured_in = is_captured(stream) ? stream : nullptr;
    return hipSuccess;
}

hipError_t hipEventQuery(hipEvent_t event) {
    const Lock lock(device_mutex);
    forbid_in_capture(__func__);
    return try_until(use(event).recorded) ? hipSuccess : remember(hipErrorNotReady);
}

hipError_t hipEventSynchronize(hipEvent_t event) {
    const Lock lock(device_mutex);
    forbid_in_capture(__func__);
    if (use(event).captured_in) fail("a wait for an event of a capture");
    run_until(event->recorded);
    return hipSuccess;
}

// The one queue keeps the order already, so only a wait for the stream has more to wait for.
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned /*flags*/) {
    const Lock lock(device_mutex);
    if (use(event).captured_in) {
        wait_within_capture(use_stream(stream), *event->captured_in);
        return hipSuccess;
    }
    use_uncaptured(__func__, stream);
    submit(stream, [] {});
    return hipSuccess;
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
    const Lock lock(device_mutex);
    if (!stream) fail("the null stream cannot be captured");
    use_uncaptured(__func__, stream);
    if (const hipError_t error = create(&stream->capture, ihipGraph{})) return error;
    stream->captured_globally = mode == hipStreamCaptureModeGlobal;
    count_capture(*stream, 1);
    return hipSuccess;
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph) {
    const Lock lock(device_mutex);
    if (!is_captured(stream) || own_captures == 0) fail("this thread is not capturing the stream");
    if (stream->capture->open_forks > 0) fail("a capture ends before its fork has joined it");
    *graph = std::exchange(stream->capture, nullptr);
    count_capture(*stream, -1);
    // As when another thread has spoilt the capture.
    if (!is_refused("capture")) return hipSuccess;
    untrack(*graph, kind_of(*graph));
    delete std::exchange(*graph, nullptr);
    return remember(hipErrorInvalidValue);
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status) {
    const Lock lock(device_mutex);
    *status = is_captured(stream) ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone;
    return hipSuccess;
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode) {
    std::swap(*mode, own_mode);
    return hipSuccess;
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
    return destroy(graph);
}

hipError_t hipGraphInstantiate(hipGraphExec_t *executable, hipGraph_t graph,
                               hipGraphNode_t * /*failed_node*/, char * /*log*/,
                               size_t /*log_size*/) {
    const Lock lock(device_mutex);
    return create(executable, hipGraphExec{std::make_shared<const ihipGraph>(use(graph))});
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
    return destroy(executable);
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
    const Lock lock(device_mutex);
    use_uncaptured(__func__, stream);
    submit(stream, [graph = use(executable).graph, done = size_t{0}]() mutable {
        for (; done < graph->nodes.size(); done++) {
            graph->nodes[done]();
            if (is_unfinished) return;
        }
    });
    return hipSuccess;
}
