#include "kernels/cpu/loops.h"

#include "kernels/common/slices.h"

KRILL_BODY uint64_t atomic_read(const uint64_t *word) {
    return __atomic_load_n(word, __ATOMIC_RELAXED);
}

KRILL_BODY uint64_t glimpse(const uint64_t *word) {
    return atomic_read(word);
}

/* NOLINTBEGIN(readability-non-const-parameter): the built-ins write through the pointer. */
KRILL_BODY uint64_t atomic_increment(uint64_t *word) {
    return __atomic_fetch_add(word, 1, __ATOMIC_RELAXED);
}

KRILL_BODY uint64_t atomic_claim(uint64_t *word, uint64_t value) {
    uint64_t held = 0;
    __atomic_compare_exchange_n(word, &held, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return held;
}
/* NOLINTEND(readability-non-const-parameter) */

#include "kernels/common/prepare.inc"

KRILL_CPU_EACH(find_shapes)
KRILL_CPU_SURVEY(assign_shapes)
KRILL_CPU_EACH(order_windows)
KRILL_CPU_EACH(size_slices)
KRILL_CPU_EACH(pack_columns)
KRILL_CPU_EACH(sample_closeness)
KRILL_CPU_EACH(spread_labels)
KRILL_CPU_EACH(invert_order)

void krill_cpu_add_prepare(krill_backend *backend) {
    backend->prepare = (krill_prepare_kernels){.find_shapes = find_shapes,
                                               .assign_shapes = assign_shapes,
                                               .order_windows = order_windows,
                                               .size_slices = size_slices,
                                               .pack_columns = pack_columns,
                                               .sample_closeness = sample_closeness,
                                               .spread_labels = spread_labels,
                                               .invert_order = invert_order};
}
