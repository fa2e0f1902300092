/* The bodies of cpr.h. A block is held by columns, in room for the largest. */
#include "kernels/factor/cpr.h"
#include "kernels/runtime/scalar.inc"

enum { PITCH = KRILL_MOST_FIELDS };

KRILL_BODY void list_cells_at(const krill_list_cells_args *args, int64_t cell) {
    const int64_t first = cell * args->block;
    set_index(args->pattern.row_start, cell, first);
    for (int64_t k = first; cell < args->pattern.rows && k < first + args->block; k++)
        set_index(args->pattern.columns, k, k);
}

/* Adds to `sums` the block of one cell's rows and another's columns, whose first are given. */
KRILL_BODY void add_block(const krill_weigh_cells_args *args, int64_t rows, int64_t columns,
                          scalar *sums) {
    const krill_indices sorted = {args->pattern.columns.data, 0, 0};
    for (int32_t e = 0; e < args->block; e++) {
        const row_span span = span_of(&args->pattern, rows + e);
        const int64_t end = span.begin + span.length;
        for (int64_t k = lower_bound(sorted, span.begin, end, columns);
             k < end && index_at(sorted, k) < columns + args->block; k++) {
            scalar *sum = &sums[(index_at(sorted, k) - columns) * PITCH + e];
            *sum = plus(*sum, ((const scalar *)args->values)[k]);
        }
    }
}

/* The first row of the next cell after `last` that has a column in this one's rows, or the number
 * of rows. */
KRILL_BODY int64_t next_neighbour(const krill_weigh_cells_args *args, int64_t first, int64_t last) {
    const krill_indices sorted = {args->pattern.columns.data, 0, 0};
    int64_t next = args->pattern.rows;
    for (int32_t e = 0; e < args->block; e++) {
        const row_span span = span_of(&args->pattern, first + e);
        const int64_t k =
            lower_bound(sorted, span.begin, span.begin + span.length, last + args->block);
        if (k < span.begin + span.length) next = smaller(next, index_at(sorted, k));
    }
    return next - (uint32_t)next % (uint32_t)args->block;
}

/* Solves for weights w with w . column = 1 for the pressure and 0 for the others, by Gauss-Jordan
 * elimination on the columns. Returns false if they are dependent. */
KRILL_BODY bool cancel_others(int32_t block, int32_t pressure, scalar *columns, scalar *weights) {
    scalar right[PITCH];
    int32_t pivot_of[PITCH];
    for (int32_t c = 0; c < block; c++) right[c] = c == pressure ? make_scalar(1, 0) : zero();
    for (int32_t c = 0; c < block; c++) {
        scalar *own = columns + (int64_t)c * PITCH;
        int32_t pivot = 0;
        for (int32_t e = 1; e < block; e++)
            if (magnitude(own[e]) > magnitude(own[pivot])) pivot = e;
        const scalar inverse = inverse_or_zero(own[pivot]);
        if (is_zero(inverse)) return false;
        pivot_of[c] = pivot;
        for (int32_t e = 0; e < block; e++) own[e] = times(inverse, own[e]);
        right[c] = times(inverse, right[c]);
        for (int32_t d = 0; d < block; d++) {
            scalar *other = columns + (int64_t)d * PITCH;
            const scalar factor = other[pivot];
            if (d == c) continue;
            for (int32_t e = 0; e < block; e++)
                other[e] = e == pivot ? zero() : minus(other[e], times(factor, own[e]));
            right[d] = minus(right[d], times(factor, right[c]));
        }
    }
    double largest = 0;
    for (int32_t c = 0; c < block; c++) largest = greater(magnitude(right[c]), largest);
    if (!(largest > 0) || !is_finite(largest)) return false;
    for (int32_t c = 0; c < block; c++)
        weights[pivot_of[c]] = scaled((real)(1 / largest), right[c]);
    return true;
}

KRILL_BODY void weigh_cells_at(const krill_weigh_cells_args *args, int64_t cell) {
    const int32_t block = args->block, pressure = args->pressure_row[cell] % block;
    const int64_t first = cell * block;
    scalar own[PITCH * PITCH], sums[PITCH * PITCH];
    for (int32_t c = 0; c < block; c++)
        for (int32_t e = 0; e < block; e++) own[c * PITCH + e] = sums[c * PITCH + e] = zero();
    add_block(args, first, first, own);
    for (int64_t other = next_neighbour(args, first, -block); other < args->pattern.rows;
         other = next_neighbour(args, first, other))
        add_block(args, other, first, sums);
    double leak = 0, flow = 0;
    for (int32_t e = 0; e < block; e++) {
        leak += magnitude(sums[pressure * PITCH + e]);
        flow += magnitude(own[pressure * PITCH + e]);
        sums[pressure * PITCH + e] = own[pressure * PITCH + e];
    }
    scalar *weights = (scalar *)args->weights + first;
    const bool is_conservative =
        leak < 0.01 * flow && cancel_others(block, pressure, sums, weights);
    args->is_conservative[cell] = is_conservative;
    if (is_conservative || cancel_others(block, pressure, own, weights)) return;
    for (int32_t e = 0; e < block; e++) weights[e] = e == pressure ? make_scalar(1, 0) : zero();
}

KRILL_BODY void share_weights_at(const krill_share_weights_args *args, int64_t cell) {
    const int64_t first = cell * args->block;
    scalar *weights = (scalar *)args->weights;
    if (args->is_conservative[cell]) return;
    int64_t other = next_neighbour(args, first, -args->block);
    while (other < args->pattern.rows && !args->is_conservative[other / args->block])
        other = next_neighbour(args, first, other);
    for (int32_t e = 0; other < args->pattern.rows && e < args->block; e++)
        weights[first + e] = weights[other + e];
}
