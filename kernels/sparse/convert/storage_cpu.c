#include "kernels/runtime/cpu/loops.h"
#include "kernels/sparse/convert/storage.inc"

static void locate_piece(const void *shared, krill_piece *piece) {
    const krill_locate_args args = *(const krill_locate_args *)shared;
    locator last = {0, &piece->totals.maxima};
    for (int64_t t = piece->begin, end = piece->end; t < end; t++) locate_after(&args, t, &last);
}

KRILL_CPU_KERNEL(locate, krill_cpu_find(count, locate_piece, args, args->maxima))

const krill_storage_kernels krill_cpu_storage = {.locate = locate};
