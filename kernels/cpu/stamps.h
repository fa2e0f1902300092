/* A hash table of the columns in one row after another. */
#ifndef KRILL_KERNELS_CPU_STAMPS_H
#define KRILL_KERNELS_CPU_STAMPS_H

#include "kernels/common/spgemm.h"

#define GOLDEN_MULTIPLIER UINT32_C(0x9e3779b1)

/* The top bits of a product with an odd number. */
KRILL_BODY uint32_t slot_by(uint32_t multiplier, int32_t column) {
    return (uint32_t)column * multiplier >> (32U - HASHED_BITS);
}

/* A slot holds a column under the stamp of its row, so the table is never cleared. */
typedef struct stamped_table {
    uint64_t stamp;
    uint64_t slots[HASHED_SLOTS];
} stamped_table;

KRILL_BODY uint64_t next_stamp(stamped_table *table) {
    return table->stamp += UINT64_C(1) << 32U;
}

/* Returns the column's slot. Whether it is new cannot be predicted, so only a collision takes a
 * branch. */
KRILL_BODY uint64_t stamp_column(stamped_table *table, uint64_t stamp, int32_t column,
                                 bool *is_new) {
    const uint64_t key = stamp | (uint32_t)column;
    uint64_t slot = slot_by(GOLDEN_MULTIPLIER, column);
    while (__builtin_expect((table->slots[slot] ^ key) - 1 < UINT32_MAX, 0))
        slot = (slot + 1) % HASHED_SLOTS;
    *is_new = table->slots[slot] < key;
    table->slots[slot] = key;
    return slot;
}

#endif
