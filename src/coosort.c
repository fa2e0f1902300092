#include "src/coosort.h"

#include "src/convert.h"
#include "src/error.h"

static int32_t bits_for(int64_t range) {
    return range > 1 ? 64 - __builtin_clzll((uint64_t)range - 1) : 0;
}

/* Sorts *keys, a borrowed block that may be exchanged for another, and the payload with them. */
static krill_status sort_pairs(krill_context *context, int64_t count, int32_t bits, uint64_t **keys,
                               krill_indices payload) {
    krill_backend *backend = context->backend;
    const size_t size = krill_index_size(payload.wide);
    const size_t bytes = backend->coosort.scratch_bytes(backend, count, payload.wide, bits);
    krill_sort_pairs_args args = {{*keys}, {payload.data}, payload.wide, bits, NULL, bytes};
    args.keys[1] = krill_borrow(context, count, sizeof(uint64_t));
    args.payload[1] = krill_borrow(context, count, size);
    args.scratch = krill_borrow(context, 1, bytes);
    if (!args.keys[1] || !args.payload[1] || !args.scratch) return KRILL_ERROR_MEMORY;

    const int32_t sorted = backend->coosort.sort_pairs(backend, count, &args);
    if (sorted) backend->runtime.copy(backend, payload.data, args.payload[1], (size_t)count * size);
    *keys = args.keys[sorted];
    krill_give_back(context, args.keys[1 - sorted]);
    krill_give_back(context, args.payload[1]);
    krill_give_back(context, args.scratch);
    return KRILL_SUCCESS;
}

/* For ranges so wide that both indices do not fit one key: by minor, then by major. */
static krill_status sort_twice(krill_context *context, const krill_coordinates *entries,
                               uint64_t **keys, krill_indices permutation) {
    const int64_t count = entries->count;
    const krill_indices order = krill_new_indices(context, count, true, KRILL_BLOCK_BORROWED);
    if (!order.data) return KRILL_ERROR_MEMORY;
    krill_copy_indices(context, count, KRILL_IDENTITY, KRILL_IDENTITY, order);
    krill_copy_indices(context, count, entries->minor, order, (krill_indices){*keys, true, 0});
    KRILL_TRY(sort_pairs(context, count, bits_for(entries->minors), keys, order));
    krill_copy_indices(context, count, entries->major, order, (krill_indices){*keys, true, 0});
    KRILL_TRY(sort_pairs(context, count, bits_for(entries->majors), keys, order));

    const krill_indices moved[] = {entries->major, entries->minor, permutation};
    const krill_indices spare = {*keys, true, 0};
    for (size_t m = 0; m < sizeof moved / sizeof moved[0]; m++) {
        krill_copy_indices(context, count, moved[m], order, spare);
        krill_copy_indices(context, count, spare, KRILL_IDENTITY, moved[m]);
    }
    krill_give_back(context, order.data);
    return KRILL_SUCCESS;
}

krill_status krill_run_coosort(krill_context *context, const krill_coordinates *entries,
                               krill_indices permutation) {
    krill_backend *backend = context->backend;
    const int32_t minor_bits = bits_for(entries->minors);
    const int32_t bits = bits_for(entries->majors) + minor_bits;
    krill_pack_keys_args args = {entries->major, entries->minor, minor_bits,
                                 krill_borrow(context, entries->count, sizeof(uint64_t))};
    if (!args.keys) return KRILL_ERROR_MEMORY;
    if (bits > 64) {
        KRILL_TRY(sort_twice(context, entries, &args.keys, permutation));
    } else {
        backend->coosort.pack_keys(backend, entries->count, &args);
        KRILL_TRY(sort_pairs(context, entries->count, bits, &args.keys, permutation));
        backend->coosort.unpack_keys(backend, entries->count, &args);
    }
    krill_give_back(context, args.keys);
    return KRILL_SUCCESS;
}
