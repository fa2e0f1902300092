#include "src/scan.h"

#include "src/array.h"
#include "src/error.h"

static krill_status scan_integers(krill_context *context, bool wide, int64_t count, bool inclusive,
                                  const void *from, void *to) {
    krill_backend *backend = context->backend;
    const size_t bytes = backend->scan.scratch_bytes(backend, count, wide, inclusive);
    void *scratch = krill_borrow(context, 1, bytes);
    if (!scratch) return KRILL_ERROR_MEMORY;
    backend->scan.scan_integers(
        backend, count, &(krill_scan_integers_args){from, to, wide, inclusive, scratch, bytes});
    krill_give_back(context, scratch);
    return KRILL_SUCCESS;
}

/* Sums each run, scans those sums, and scans each run from its offset. */
/* NOLINTNEXTLINE(misc-no-recursion): each level has 32 times fewer elements. */
static krill_status scan_values(krill_context *context, int32_t type, int64_t count, bool inclusive,
                                const void *from, void *to) {
    krill_backend *backend = context->backend;
    const krill_scan_value_kernels *kernels = &backend->scan_values[type];
    const int64_t runs = (count + KRILL_SCAN_RUN - 1) / KRILL_SCAN_RUN;
    void *offsets = NULL;
    if (runs > 1) {
        offsets = krill_borrow(context, runs, (size_t)krill_type_size(type));
        if (!offsets) return KRILL_ERROR_MEMORY;
        kernels->sum_runs(backend, runs, &(krill_sum_runs_args){count, from, offsets});
        KRILL_TRY(scan_values(context, type, runs, false, offsets, offsets));
    }
    kernels->scan_runs(backend, runs, &(krill_scan_runs_args){count, from, offsets, to, inclusive});
    krill_give_back(context, offsets);
    return KRILL_SUCCESS;
}

krill_status krill_run_scan(krill_context *context, int32_t type, int64_t count, bool inclusive,
                            const void *from, void *to) {
    return krill_is_index_type(type)
               ? scan_integers(context, type == KRILL_INT64, count, inclusive, from, to)
               : scan_values(context, type, count, inclusive, from, to);
}
