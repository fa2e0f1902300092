/* The integer scan: sum each piece, then scan each from the sum of those before it. */
#include "kernels/cpu/loops.h"

typedef struct scan_job {
    krill_indices from, to;
    bool inclusive;
    uint64_t *piece_sums;
} scan_job;

static void sum_piece(const void *shared, krill_piece *piece) {
    const scan_job *job = shared;
    uint64_t sum = 0;
    for (int64_t i = piece->begin; i < piece->end; i++) sum += (uint64_t)index_at(job->from, i);
    job->piece_sums[piece->number] = sum;
}

static void scan_piece(const void *shared, krill_piece *piece) {
    const scan_job job = *(const scan_job *)shared;
    uint64_t sum = 0;
    for (int32_t p = 0; p < piece->number; p++) sum += job.piece_sums[p];
    for (int64_t i = piece->begin, end = piece->end; i < end; i++) {
        const uint64_t next = sum + (uint64_t)index_at(job.from, i);
        set_index(job.to, i, (int64_t)(job.inclusive ? next : sum));
        sum = next;
    }
}

static size_t scratch_bytes(krill_backend *backend, int64_t count, bool wide, bool inclusive) {
    (void)backend, (void)count, (void)wide, (void)inclusive;
    return KRILL_MAX_PIECES * sizeof(uint64_t);
}

static void scan_integers(krill_backend *backend, int64_t count,
                          const krill_scan_integers_args *args) {
    (void)backend;
    const scan_job job = {{(void *)args->from, args->wide, 0},
                          {args->to, args->wide, 0},
                          args->inclusive,
                          args->scratch};
    krill_cpu_run(count, sum_piece, &job);
    krill_cpu_run(count, scan_piece, &job);
}

void krill_cpu_add_scan(krill_backend *backend) {
    backend->scan =
        (krill_scan_kernels){.scratch_bytes = scratch_bytes, .scan_integers = scan_integers};
}
