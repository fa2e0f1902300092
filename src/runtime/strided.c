#include "src/runtime/strided.h"

#include "kernels/vector/strided.h"
#include "src/runtime/array.h"
#include "src/runtime/error.h"
#include "src/runtime/transfer.h"

static void *borrow_on(krill_side *side, const krill_array *like, int64_t count) {
    return krill_pool_take(&side->pool, count, (size_t)krill_type_size(like->type),
                           KRILL_BLOCK_BORROWED);
}

static void repack(krill_side *side, const krill_array *view, int64_t count, void *packed,
                   bool to_view) {
    const int32_t words = (int32_t)(krill_type_size(view->type) / 4);
    side->backend.strided->repack(&side->backend, count,
                                  &(krill_repack_args){*view, packed, words, to_view});
}

/* Strided views are packed and unpacked on their own side, so only consecutive elements cross. */
krill_status krill_transfer(krill_context *context, int64_t count, const krill_array *from,
                            const krill_array *to) {
    if (count == 0) return KRILL_SUCCESS;
    krill_side *source = NULL;
    krill_side *target = NULL;
    KRILL_TRY(krill_side_of(context, from->data, &source));
    KRILL_TRY(krill_side_of(context, to->data, &target));
    if (source == &context->host && context->backend->holds_host_arrays)
        KRILL_TRY(krill_wait(context));
    const size_t bytes = (size_t)(count * krill_type_size(from->type));
    const bool pack = !krill_is_contiguous(from, count);
    const bool unpack = !krill_is_contiguous(to, count);

    /* The consecutive form on each side. Within one side, one of them serves for both. */
    void *arrives = unpack ? from->data : to->data;
    if (unpack && (pack || source != target)) arrives = borrow_on(target, to, count);
    void *leaves = pack ? arrives : from->data;
    if (pack && source != target) leaves = borrow_on(source, from, count);
    if (!arrives || !leaves) return KRILL_ERROR_MEMORY;

    if (pack) repack(source, from, count, leaves, false);
    if (source != target)
        KRILL_TRY(krill_cross(context, arrives, leaves, bytes, target == &context->device));
    else if (arrives != leaves)
        source->backend.runtime.copy(&source->backend, arrives, leaves, bytes);
    if (unpack) repack(target, to, count, arrives, true);
    return KRILL_SUCCESS;
}

/* Narrow ones are widened in place, from the end. */
krill_status krill_fetch_integers(krill_context *context, int64_t count, const krill_array *from,
                                  int64_t *to) {
    const krill_array copy = krill_array_of(to, from->type, count);
    KRILL_TRY(krill_transfer(context, count, from, &copy));
    KRILL_TRY(krill_wait(context));
    for (int64_t k = count - 1; from->type == KRILL_INT32 && k >= 0; k--) {
        int32_t narrow = 0;
        __builtin_memcpy(&narrow, (const char *)to + (size_t)k * sizeof narrow, sizeof narrow);
        to[k] = narrow;
    }
    return KRILL_SUCCESS;
}

krill_status krill_is_at_home(krill_context *context, const krill_array *array, bool *at_home) {
    krill_side *side = NULL;
    KRILL_TRY(krill_side_of(context, array->data, &side));
    krill_backend *backend = context->backend;
    const bool is_shared = side == &context->host && backend->reaches_host;
    if (side == &context->host) context->staged_from_host = true;
    *at_home = (&side->backend == context->backend || is_shared) &&
               (uintptr_t)array->data % (size_t)krill_type_size(array->type) == 0;
    if (!is_shared || backend->holds_host_arrays) return KRILL_SUCCESS;

    /* As a copy would, this reports the failures of earlier calls before anything is written. */
    backend->holds_host_arrays = true;
    return krill_wait(context);
}

krill_status krill_stage(krill_context *context, const krill_array *array, int64_t count,
                         krill_staging staging, void **data) {
    *data = array->data;
    if (count == 0) return KRILL_SUCCESS;
    bool at_home = false;
    KRILL_TRY(krill_is_at_home(context, array, &at_home));
    if (at_home && staging != KRILL_STAGE_COPY && krill_is_contiguous(array, count))
        return KRILL_SUCCESS;

    *data = krill_borrow(context, count, (size_t)krill_type_size(array->type));
    if (!*data) return KRILL_ERROR_MEMORY;
    const krill_array copy = krill_array_of(*data, array->type, count);
    return staging == KRILL_STAGE_ROOM ? KRILL_SUCCESS
                                       : krill_transfer(context, count, array, &copy);
}

krill_status krill_stage_indices(krill_context *context, const krill_array *array, int64_t count,
                                 int32_t base, krill_indices *indices) {
    *indices = (krill_indices){NULL, array->type == KRILL_INT64, base};
    return krill_stage(context, array, count, KRILL_STAGE_CONTENTS, &indices->data);
}

krill_status krill_unstage(krill_context *context, const krill_array *array, int64_t count,
                           const void *data) {
    const krill_array copy = krill_array_of(data, array->type, count);
    return data == array->data ? KRILL_SUCCESS : krill_transfer(context, count, &copy, array);
}
