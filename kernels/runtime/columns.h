/* Some of a row of like vectors, on which an operator works together. */
#ifndef KRILL_KERNELS_RUNTIME_COLUMNS_H
#define KRILL_KERNELS_RUNTIME_COLUMNS_H

#include "kernels/runtime/backend.h"

enum { KRILL_MOST_COLUMNS = 16 };

/* The m-th of the row has its input at x + m pitch, and its output at y + m pitch. That is left
 * alone while its flag is set. The pitches are in bytes. */
typedef struct krill_columns {
    int32_t count;
    uint64_t members; /* four bits for the m of each */
    int64_t pitch, flag_pitch;
    const void *x;
    void *y;
    const int32_t *flags;
} krill_columns;

static inline void krill_add_member(krill_columns *columns, int32_t m) {
    columns->members |= (uint64_t)m << (4U * (uint32_t)columns->count++);
}

KRILL_ANYWHERE int32_t krill_member_of(const krill_columns *columns, int32_t c) {
    return (int32_t)(columns->members >> (4U * (uint32_t)c) & (KRILL_MOST_COLUMNS - 1U));
}

KRILL_ANYWHERE const int32_t *krill_flag_of(const krill_columns *columns, int32_t c) {
    return columns->flags +
           krill_member_of(columns, c) * (columns->flag_pitch / (int64_t)sizeof(int32_t));
}

static inline const void *krill_x_of(const krill_columns *columns, int32_t c) {
    return (const char *)columns->x + krill_member_of(columns, c) * columns->pitch;
}

static inline void *krill_y_of(const krill_columns *columns, int32_t c) {
    return (char *)columns->y + krill_member_of(columns, c) * columns->pitch;
}

/* So many columns take the room of 2^width_bits. A CPU's thread always works on the most, which
 * hides the latency of its additions. */
enum { KRILL_GPU_WIDTH_BITS = 2, KRILL_CPU_WIDTH_BITS = 4 };
static inline int32_t krill_width_bits_for(const krill_backend *backend, int32_t count) {
    int32_t bits = backend->device == KRILL_ON_HOST ? KRILL_CPU_WIDTH_BITS : KRILL_GPU_WIDTH_BITS;
    while (1 << bits < count) bits++;
    return bits;
}

/* Whether they fill so much of that room that it pays. */
static inline bool krill_are_enough(const krill_backend *backend, int32_t count) {
    return 2 * count > 1 << krill_width_bits_for(backend, count);
}

#endif
