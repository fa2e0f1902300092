/* A back end: a place to keep arrays, and the tables of kernels that work on them.
 *
 * All work is queued in order, and all pointers in kernel arguments are in the back end's memory.
 * Kernels return nothing: the first failure stays in `failure` until the caller collects it. */
#ifndef KRILL_KERNELS_RUNTIME_BACKEND_H
#define KRILL_KERNELS_RUNTIME_BACKEND_H

#include "kernels/runtime/types.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { KRILL_MAILBOXES = 4, KRILL_MAILBOX_BYTES = 512 };

/* An H100's L2 cache. It stands for that of a GPU that does not say, and for that of every CPU,
 * since the layout decides the rounding, and all CPUs must give the same bits. */
enum { KRILL_NOMINAL_CACHE_BYTES = 50 << 20 };

typedef struct krill_runtime {
    void (*close)(krill_backend *backend);

    /* Make the back end's device current, and give the caller's back. */
    void (*enter)(krill_backend *backend);
    void (*leave)(krill_backend *backend);

    /* Waits, then queues later work on the caller's stream. Null where there are no streams. */
    void (*use_stream)(krill_backend *backend, void *stream);

    void *(*allocate)(krill_backend *backend, size_t bytes); /* null if memory ran out */
    void (*release)(krill_backend *backend, void *data);

    /* Host memory that copies need not wait for. Null functions on the CPU. */
    void *(*allocate_pinned)(krill_backend *backend, size_t bytes);
    void (*release_pinned)(krill_backend *backend, void *data);

    void (*zero)(krill_backend *backend, void *data, size_t bytes);

    /* Either end may be in host memory, which is not free until the next wait. */
    void (*copy)(krill_backend *backend, void *to, const void *from, size_t bytes);
    void (*wait)(krill_backend *backend);

    /* A copy from the host of at most a mailbox of 8-byte words, which is quicker than the general
     * one. */
    void (*put)(krill_backend *backend, void *to, const void *from, size_t bytes);

    /* Post queues a snapshot of a few 8-byte words, or of none. Collect waits for that alone, not
     * for the work queued after it. */
    void (*post)(krill_backend *backend, int32_t mailbox, const void *from, size_t bytes);
    void (*collect)(krill_backend *backend, int32_t mailbox, void *to, size_t bytes);

    /* A copy from pinned memory, and then a post of nothing. Later work waits for it, but it waits
     * only for earlier ones of its kind. Null on the CPU. */
    void (*send)(krill_backend *backend, int32_t mailbox, void *to, const void *from, size_t bytes);

    /* Graph capture: kernels called between begin and end do not run, but are captured in a graph.
     * These and the rest are null where calls cost too little for that to pay. */
    void (*begin_capture)(krill_backend *backend);
    void *(*end_capture)(krill_backend *backend);
    void (*launch_graph)(krill_backend *backend, void *graph);
    void (*destroy_graph)(krill_backend *backend, void *graph); /* which may still be running */

    /* Whether collect would return at once. */
    bool (*has_arrived)(krill_backend *backend, int32_t mailbox);

    /* For another library's work within a capture: the stream of the kernels, or a second one that
     * starts from this point. The kernels after a join wait for that. */
    void *(*stream)(krill_backend *backend);
    void *(*fork)(krill_backend *backend);
    void (*join)(krill_backend *backend);
} krill_runtime;

/* The tables, which all back ends of a kind share. Each is a field that points to a
 * krill_<name>_kernels: one for the first list, and one for each value type for the second. */
/* clang-format off */
#define KRILL_INDEX_TABLES(X) \
    X(aggregate) X(assemble) X(bsr) X(convert) X(coosort) X(gather) X(halo) X(inspect) X(lines) \
    X(offdiag) X(prepare) X(regions) X(scan) X(spgemm) X(storage) X(strided) X(triangular)
#define KRILL_VALUE_TABLES(X) \
    X(analysis) X(assemble_values) X(block_jacobi) X(blocked) X(bsr_values) X(bsrmv) X(bundle) \
    X(cpr) X(crossings) X(csrmm) X(csrmv) X(decouple) X(dense) X(fields) X(gmres) \
    X(ilu) X(inspect_values) X(invert) X(krylov) X(line_values) X(links) \
    X(masked) X(modes) X(node_factors) X(node_graph) X(node_maps) X(offdiag_values) \
    X(prepare_values) X(product) X(prolong) X(prolong_modes) X(recycle) X(region_values) X(relax) \
    X(scale) X(scan_values) X(scattermv) X(spgemm_values) X(triangular_values) X(vector) X(verify)
/* clang-format on */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name, not an expression. */
#define KRILL_TABLE_FIELD(name) const struct krill_##name##_kernels *name;

struct krill_backend {
    void *state;         /* the back end's own */
    const char *failure; /* null, or the runtime's words for the first failure */
    int32_t device;      /* the GPU's number, or KRILL_ON_HOST */
    int32_t max_blocks;  /* if positive, no GPU grid is larger */
    int64_t cache_bytes; /* of the cache that all of a GPU's cores share */
    bool debug;          /* wait for each launch, so that a failure is seen where it happens */
    bool is_capturing;

    /* Whether a GPU's kernels can work on ordinary host memory where it is, and whether the current
     * call has given them some. Leaving then waits for them. */
    bool reaches_host, holds_host_arrays;

    const char *collectives; /* the name of the vendor's library for transport=nccl */

    char misfit[160]; /* what `failure` points to if the build has no code for the GPU */

    krill_runtime runtime;
    /* A caller includes the header of each table that it uses. */
    KRILL_INDEX_TABLES(KRILL_TABLE_FIELD)
    KRILL_VALUE_TABLES(KRILL_TABLE_FIELD)
};

enum { KRILL_ON_HOST = -1, KRILL_ON_HIDDEN_GPU = -2 };

/* Each fills a back end and returns null, or returns why it cannot. A GPU back end is opened
 * on `device`, or on the calling thread's current one if that is negative. */
const char *krill_cpu_open(krill_backend *backend);
const char *krill_gpu_open(krill_backend *backend, int32_t device);

/* The number of the GPU whose memory holds `data`, or KRILL_ON_HOST, or KRILL_ON_HIDDEN_GPU for one
 * that OpenMP offload sees and HIP does not. */
int32_t krill_gpu_locate(const void *data);

/* How many GPUs this process sees. */
int32_t krill_gpu_count(void);

/* Whether it sees any, or has a driver that is too old for this build to count them. */
bool krill_gpu_is_present(void);

/* Writes a line such as "NVIDIA H100, 79 GiB, CUDA, sm_90", or returns why it cannot. */
const char *krill_gpu_describe(int32_t device, char *text, size_t size);

#ifdef __cplusplus
}
#endif

#endif
