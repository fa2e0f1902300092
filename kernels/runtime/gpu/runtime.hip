/* The GPU back end's streams, memory and graph capture. */
#include "kernels/runtime/gpu/architecture.h"
#include "kernels/runtime/gpu/launch.h"
#include "kernels/runtime/gpu/mapped_page.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace krill {
namespace {

constexpr size_t MAILBOX_WORDS = KRILL_MAILBOX_BYTES / sizeof(uint64_t);
static_assert(size_t{KRILL_MAILBOXES} * KRILL_MAILBOX_BYTES <= PAGE_BYTES);

struct runtime_state : gpu_state {
    hipStreamCaptureMode callers_mode; /* during a call */
    const char *failure_before_capture;
    mapped_page mailboxes;
    uint64_t *mailboxes_on_device;
    hipEvent_t posted[KRILL_MAILBOXES];
    hipStream_t beside; /* null until the first fork, as is the event */
    hipEvent_t meets;
};

runtime_state &runtime_of(const krill_backend *backend) {
    return static_cast<runtime_state &>(state_of(backend));
}

/* A graph of the caller's would outlive the scratch that its kernels use, and a wait would spoil
 * the capture. So the call fails, and what it still asks for goes to the back end's own stream. */
void refuse_captured_stream(krill_backend *backend) {
    gpu_state &gpu = state_of(backend);
    if (!gpu.running || gpu.running == gpu.own) return;
    hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
    check(backend, hipStreamIsCapturing(gpu.running, &status));
    if (status == hipStreamCaptureStatusNone) return;
    backend->failure = "its stream is being captured, and Krill's calls cannot be part of a graph";
    gpu.stream = gpu.own;
}

void wait(krill_backend *backend) {
    check(backend, hipStreamSynchronize(state_of(backend).stream));
}

/* In the default mode, a capture on any thread would forbid this one to allocate or wait. */
void enter(krill_backend *backend) {
    runtime_state &gpu = runtime_of(backend);
    if (check(backend, hipGetDevice(&gpu.callers_device)) && gpu.callers_device != backend->device)
        check(backend, hipSetDevice(backend->device));
    gpu.callers_mode = hipStreamCaptureModeRelaxed;
    check(backend, hipThreadExchangeStreamCaptureMode(&gpu.callers_mode));
    refuse_captured_stream(backend);
}

void leave(krill_backend *backend) {
    runtime_state &gpu = runtime_of(backend);
    if (backend->holds_host_arrays) wait(backend);
    backend->holds_host_arrays = false;
    gpu.stream = gpu.running;
    check(backend, hipThreadExchangeStreamCaptureMode(&gpu.callers_mode));
    if (gpu.callers_device != backend->device) check(backend, hipSetDevice(gpu.callers_device));
}

void close_backend(krill_backend *backend) {
    const runtime_state &gpu = runtime_of(backend);
    enter(backend);
    if (gpu.own) check(backend, hipStreamSynchronize(gpu.stream));
    for (hipEvent_t event : gpu.posted)
        if (event) check(backend, hipEventDestroy(event));
    if (gpu.meets) check(backend, hipEventDestroy(gpu.meets));
    if (gpu.beside) check(backend, hipStreamDestroy(gpu.beside));
    if (gpu.mailboxes.data) check(backend, unmap_page(gpu.mailboxes));
    if (gpu.meeting) check(backend, hipFree(gpu.meeting));
    if (gpu.capturing) check(backend, hipStreamDestroy(gpu.capturing));
    if (gpu.own) check(backend, hipStreamDestroy(gpu.own));
    leave(backend);
    std::free(&runtime_of(backend));
    backend->state = nullptr;
}

/* Running out of memory is the caller's to report, and no failure of the device. */
void *unless_failed(krill_backend *backend, hipError_t error, void *const &data) {
    if (error == hipErrorOutOfMemory)
        (void)hipGetLastError();
    else
        check(backend, error);
    return error == hipSuccess ? data : nullptr;
}

void *allocate(krill_backend *backend, size_t bytes) {
    void *data = nullptr;
    return unless_failed(backend, hipMalloc(&data, bytes), data);
}

void *allocate_pinned(krill_backend *backend, size_t bytes) {
    void *data = nullptr;
    return unless_failed(backend, hipHostMalloc(&data, bytes, hipHostMallocMapped), data);
}

void use_stream(krill_backend *backend, void *stream) {
    gpu_state &gpu = state_of(backend);
    wait(backend);
    gpu.stream = gpu.running = static_cast<hipStream_t>(stream);
    refuse_captured_stream(backend);
}

void release(krill_backend *backend, void *data) {
    wait(backend);
    check(backend, hipFree(data));
}

void release_pinned(krill_backend *backend, void *data) {
    wait(backend);
    check(backend, hipHostFree(data));
}

/* Whether queued kernels may be working on this memory of the host's. The runtime does not expect
 * that of pageable memory: it may read it ahead of its turn in the stream, and refuse to fill it.
 */
bool may_be_held(const krill_backend *backend, const void *data) {
    const gpu_state &gpu = state_of(backend);
    return backend->holds_host_arrays && gpu.stream != gpu.capturing &&
           krill_gpu_locate(data) == KRILL_ON_HOST;
}

void zero(krill_backend *backend, void *data, size_t bytes) {
    if (bytes == 0 || backend->failure) return;
    if (may_be_held(backend, data)) {
        wait(backend);
        std::memset(data, 0, bytes);
    } else {
        check(backend, hipMemsetAsync(data, 0, bytes, state_of(backend).stream));
    }
}

void copy(krill_backend *backend, void *to, const void *from, size_t bytes) {
    if (bytes == 0 || backend->failure) return;
    if (may_be_held(backend, from) || may_be_held(backend, to)) wait(backend);
    check(backend, hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, state_of(backend).stream));
}

/* Put and post are kernels rather than copies, since a hand-over to the copy engine stalls the
 * stream. */
struct parcel {
    uint64_t word[MAILBOX_WORDS];
};

__global__ void put_kernel(int64_t words, parcel from, uint64_t *to) {
    for (int64_t i = thread_in_grid(); i < words; i += threads_in_grid()) to[i] = from.word[i];
}

void put(krill_backend *backend, void *to, const void *from, size_t bytes) {
    parcel words = {};
    std::memcpy(words.word, from, bytes);
    launch(backend, put_kernel, grid{1, 2 * GROUP}, static_cast<int64_t>(bytes / sizeof(uint64_t)),
           words, static_cast<uint64_t *>(to));
}

__global__ void post_kernel(int64_t words, const uint64_t *from, uint64_t *to) {
    for (int64_t i = thread_in_grid(); i < words; i += threads_in_grid()) to[i] = from[i];
}

void post(krill_backend *backend, int32_t mailbox, const void *from, size_t bytes) {
    const runtime_state &gpu = runtime_of(backend);
    launch(backend, post_kernel, grid{bytes > 0 ? 1 : 0, 2 * GROUP},
           static_cast<int64_t>(bytes / sizeof(uint64_t)), static_cast<const uint64_t *>(from),
           gpu.mailboxes_on_device + mailbox * MAILBOX_WORDS);
    check(backend, hipEventRecord(gpu.posted[mailbox], gpu.stream));
}

void collect(krill_backend *backend, int32_t mailbox, void *to, size_t bytes) {
    const runtime_state &gpu = runtime_of(backend);
    check(backend, hipEventSynchronize(gpu.posted[mailbox]));
    const auto *words = static_cast<const uint64_t *>(gpu.mailboxes.data);
    if (bytes > 0) std::memcpy(to, words + mailbox * MAILBOX_WORDS, bytes);
}

/* The stream for captures is idle at other times. */
void send(krill_backend *backend, int32_t mailbox, void *to, const void *from, size_t bytes) {
    const runtime_state &gpu = runtime_of(backend);
    if (backend->failure) return;
    check(backend, hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, gpu.capturing));
    check(backend, hipEventRecord(gpu.posted[mailbox], gpu.capturing));
    check(backend, hipStreamWaitEvent(gpu.stream, gpu.posted[mailbox], 0));
}

/* A captured graph only saves time, and another thread can spoil one by waiting for the whole
 * device. So a failure to make it is none of the call's. Until the end it still keeps kernels from
 * running. */
void begin_capture(krill_backend *backend) {
    runtime_state &gpu = runtime_of(backend);
    gpu.failure_before_capture = backend->failure;
    backend->is_capturing = true;
    if (!backend->failure &&
        check(backend, hipStreamBeginCapture(gpu.capturing, hipStreamCaptureModeThreadLocal)))
        gpu.stream = gpu.capturing;
}

void *end_capture(krill_backend *backend) {
    runtime_state &gpu = runtime_of(backend);
    hipGraph_t graph = nullptr;
    hipGraphExec_t executable = nullptr;
    if (gpu.stream == gpu.capturing) {
        gpu.stream = gpu.running;
        check(backend, hipStreamEndCapture(gpu.capturing, &graph));
    }
    const bool made = !backend->failure &&
                      check(backend, hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    if (graph) check(backend, hipGraphDestroy(graph));
    backend->failure = gpu.failure_before_capture;
    backend->is_capturing = false;
    return made ? executable : nullptr;
}

void launch_graph(krill_backend *backend, void *graph) {
    if (!backend->failure)
        check(backend,
              hipGraphLaunch(static_cast<hipGraphExec_t>(graph), state_of(backend).stream));
}

void destroy_graph(krill_backend *backend, void *graph) {
    check(backend, hipGraphExecDestroy(static_cast<hipGraphExec_t>(graph)));
}

bool has_arrived(krill_backend *backend, int32_t mailbox) {
    const hipError_t error = hipEventQuery(runtime_of(backend).posted[mailbox]);
    return error == hipErrorNotReady ? succeeds(error) : check(backend, error);
}

void *current_stream(krill_backend *backend) {
    return state_of(backend).stream;
}

void follow(krill_backend *backend, hipStream_t earlier, hipStream_t later) {
    hipEvent_t event = runtime_of(backend).meets;
    if (event && check(backend, hipEventRecord(event, earlier)))
        check(backend, hipStreamWaitEvent(later, event, 0));
}

void *fork_stream(krill_backend *backend) {
    runtime_state &gpu = runtime_of(backend);
    if (!gpu.meets &&
        (gpu.beside || check(backend, hipStreamCreateWithFlags(&gpu.beside, hipStreamNonBlocking))))
        check(backend, hipEventCreateWithFlags(&gpu.meets, hipEventDisableTiming));
    follow(backend, gpu.stream, gpu.beside);
    return gpu.beside;
}

void join_stream(krill_backend *backend) {
    const runtime_state &gpu = runtime_of(backend);
    follow(backend, gpu.beside, gpu.stream);
}

/* Returns `error`, and explains it if it means that the build does not fit the GPU. */
hipError_t explain_misfit(krill_backend *backend, hipError_t error) {
    hipDeviceProp_t properties;
    if (!means_no_code(error) || !succeeds(hipGetDeviceProperties(&properties, backend->device)))
        return error;
    (void)std::snprintf(
        backend->misfit, sizeof backend->misfit,
        "this build of Krill has no code for GPU %d; configure it with --with-gpu-arch=%s",
        backend->device, architecture_of(properties).name);
    backend->failure = backend->misfit;
    return error;
}

/* The back end's own stream is ordered with the caller's default stream. Such a stream cannot be
 * captured while other threads use the default one, so graph capture has a second stream. */
bool acquire_resources(krill_backend *backend) {
    runtime_state &gpu = runtime_of(backend);
    hipFuncAttributes attributes;
    void *meeting = nullptr;
    void *on_device = nullptr;
    static_assert(sizeof(meeting_point) / 1024 == 96, "the message gives the size");
    const auto ok = [backend](hipError_t error) {
        if (error == hipErrorOutOfMemory)
            backend->failure = "out of device memory: 97 KiB and the runtime's own were needed";
        return check(backend, error);
    };
    const void *any_kernel = reinterpret_cast<const void *>(post_kernel);
    const bool acquired =
        ok(explain_misfit(backend, hipFuncGetAttributes(&attributes, any_kernel))) &&
        ok(hipDeviceGetAttribute(&gpu.multiprocessors, hipDeviceAttributeMultiprocessorCount,
                                 backend->device)) &&
        ok(hipStreamCreateWithFlags(&gpu.own, hipStreamDefault)) &&
        ok(hipStreamCreateWithFlags(&gpu.capturing, hipStreamNonBlocking)) &&
        std::all_of(gpu.posted, gpu.posted + KRILL_MAILBOXES,
                    [&](hipEvent_t &event) {
                        return ok(hipEventCreateWithFlags(&event, hipEventDisableTiming));
                    }) &&
        ok(hipMalloc(&meeting, sizeof(meeting_point))) &&
        ok(hipMemsetAsync(meeting, 0, sizeof(meeting_point), gpu.own)) &&
        ok(map_page(gpu.mailboxes)) &&
        ok(hipHostGetDevicePointer(&on_device, gpu.mailboxes.data, 0));
    gpu.starts_early = acquired && can_start_early(attributes);
    gpu.stream = gpu.running = gpu.own;
    gpu.meeting = static_cast<meeting_point *>(meeting);
    gpu.mailboxes_on_device = static_cast<uint64_t *>(on_device);
    return acquired;
}

void add_runtime(krill_backend *backend) {
    krill_runtime &runtime = backend->runtime;
    runtime.close = close_backend;
    runtime.enter = enter;
    runtime.leave = leave;
    runtime.use_stream = use_stream;
    runtime.allocate = allocate;
    runtime.release = release;
    runtime.allocate_pinned = allocate_pinned;
    runtime.release_pinned = release_pinned;
    runtime.zero = zero;
    runtime.copy = copy;
    runtime.wait = wait;
    runtime.put = put;
    runtime.post = post;
    runtime.collect = collect;
    runtime.send = send;
    runtime.begin_capture = begin_capture;
    runtime.end_capture = end_capture;
    runtime.launch_graph = launch_graph;
    runtime.destroy_graph = destroy_graph;
    runtime.has_arrived = has_arrived;
    runtime.stream = current_stream;
    runtime.fork = fork_stream;
    runtime.join = join_stream;
    backend->collectives = COLLECTIVES;
}

} // namespace

const char *open_runtime(krill_backend *backend, int32_t device) {
    int count = 0;
    if (!check(backend, hipGetDeviceCount(&count))) return backend->failure;
    if (count == 0) return "no GPU was found";
    if (device >= count) return "there is no GPU of that number";
    if (device < 0 && !check(backend, hipGetDevice(&device))) return backend->failure;
    backend->device = device;
    auto *state = static_cast<runtime_state *>(std::calloc(1, sizeof(runtime_state)));
    if (!state) return "host memory ran out";
    backend->state = static_cast<gpu_state *>(state);

    enter(backend);
    const bool acquired = !backend->failure && acquire_resources(backend);
    leave(backend);
    if (!acquired) {
        close_backend(backend);
        return backend->failure;
    }
    backend->reaches_host = reaches_host_memory(device);
    const int cache_bytes = attribute_of(device, hipDeviceAttributeL2CacheSize);
    backend->cache_bytes = cache_bytes > 0 ? cache_bytes : int{KRILL_NOMINAL_CACHE_BYTES};
    add_runtime(backend);
    return nullptr;
}

} // namespace krill
