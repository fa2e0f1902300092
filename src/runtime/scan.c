#include "src/runtime/scan.h"

#include "src/runtime/array.h"
#include "src/runtime/error.h"

size_t krill_scan_integers_room(krill_context *context, int64_t count, bool wide, bool inclusive) {
    krill_backend *backend = context->backend;
    return krill_room_for(1, backend->scan->scratch_bytes(backend, count, wide, inclusive));
}

krill_status krill_scan_integers(krill_scratch scratch, int64_t count,
                                 krill_scan_integers_args args) {
    krill_backend *backend = scratch.context->backend;
    args.scratch_bytes = backend->scan->scratch_bytes(backend, count, args.wide, args.inclusive);
    args.scratch = krill_take(&scratch, 1, args.scratch_bytes);
    if (!args.scratch) return KRILL_ERROR_MEMORY;
    backend->scan->scan_integers(backend, count, &args);
    krill_put_back(&scratch, args.scratch);
    return KRILL_SUCCESS;
}

size_t krill_starts_from_lengths_room(krill_context *context, int64_t count) {
    return krill_scan_integers_room(context, count + 1, true, false);
}

krill_status krill_starts_from_lengths(krill_scratch scratch, int64_t count, int64_t *lengths,
                                       int64_t *total) {
    krill_context *context = scratch.context;
    context->backend->runtime.zero(context->backend, lengths + count, sizeof *lengths);
    const krill_scan_integers_args args = {.from = lengths, .to = lengths, .wide = true};
    KRILL_TRY(krill_scan_integers(scratch, count + 1, args));
    return krill_fetch(context, total, lengths + count, sizeof *total);
}

/* Sums each run, scans those sums, and scans each run from its offset. */
/* NOLINTNEXTLINE(misc-no-recursion): each level has 32 times fewer elements. */
static krill_status scan_values(krill_context *context, int32_t type, int64_t count, bool inclusive,
                                const void *from, void *to) {
    krill_backend *backend = context->backend;
    const krill_scan_values_kernels *kernels = &backend->scan_values[type];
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

static krill_status scan_at_once(krill_context *context, const krill_scan_values_kernels *kernels,
                                 int64_t count, krill_scan_at_once_args args) {
    args.scratch = krill_borrow(context, 1, kernels->scratch_bytes(count));
    if (!args.scratch) return KRILL_ERROR_MEMORY;
    kernels->scan_at_once(context->backend, count, &args);
    krill_give_back(context, args.scratch);
    return KRILL_SUCCESS;
}

krill_status krill_run_scan(krill_context *context, int32_t type, int64_t count, bool inclusive,
                            const void *from, void *to) {
    if (!krill_is_index_type(type)) {
        const krill_scan_values_kernels *kernels = &context->backend->scan_values[type];
        return kernels->scan_at_once
                   ? scan_at_once(context, kernels, count,
                                  (krill_scan_at_once_args){from, to, NULL, inclusive})
                   : scan_values(context, type, count, inclusive, from, to);
    }
    const krill_scan_integers_args args = {
        .from = from, .to = to, .wide = type == KRILL_INT64, .inclusive = inclusive};
    return krill_scan_integers(krill_own_scratch(context), count, args);
}
