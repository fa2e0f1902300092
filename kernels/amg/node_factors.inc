/* The bodies of node_factors.h. Loops run to the widest block, so that a GPU keeps a node's numbers
 * in its registers. */
#ifndef KRILL_KERNELS_AMG_NODE_FACTORS_INC
#define KRILL_KERNELS_AMG_NODE_FACTORS_INC

#include "kernels/amg/node_factors.h"
#include "kernels/amg/scaled.inc"

enum { INTERLEAVED_NODES = KRILL_ON_GPU ? KRILL_SLICE : 1 };

KRILL_BODY int64_t place_of_factor(int32_t block, int64_t node, int32_t r, int32_t c) {
    const int64_t lane = node & (INTERLEAVED_NODES - 1);
    return (node - lane) * block * block + (int64_t)(r * block + c) * INTERLEAVED_NODES + lane;
}

KRILL_BODY scalar scaled_element(const krill_scaled *matrix, int64_t row, int64_t column) {
    if (row < 0 || column < 0) return zero();
    return times(scaled((real)matrix->factor, element_at(matrix, row, column)),
                 times(scale_at(matrix->in, row), scale_at(matrix->out, column)));
}

KRILL_BODY void factor_nodes_at(const krill_factor_nodes_args *args, int64_t node) {
    const krill_nodes *nodes = &args->factors.nodes;
    const int32_t block = nodes->block;
    scalar a[KRILL_WIDEST_BLOCK][KRILL_WIDEST_BLOCK];
    for (int32_t r = 0; r < block; r++)
        for (int32_t c = 0; c < block; c++)
            a[r][c] = r == c ? make_scalar((real)(1 + args->shift), 0)
                      : r > c && args->matrix.is_hermitian
                          ? conjugate(a[c][r])
                          : scaled_element(&args->matrix, row_of_node(nodes, node, r),
                                           row_of_node(nodes, node, c));
    for (int32_t p = 0; p < block; p++) {
        const bool holds = real_part(a[p][p]) >= args->least_pivot;
        const scalar inverse = holds ? inverse_or_zero(a[p][p]) : zero();
        for (int32_t e = 0; e < p && !holds; e++) a[e][p] = a[p][e] = zero();
        for (int32_t r = p + 1; r < block; r++) {
            a[r][p] = times(a[r][p], inverse);
            for (int32_t c = p + 1; c < block; c++)
                a[r][c] = minus(a[r][c], times(a[r][p], a[p][c]));
        }
        for (int32_t c = p + 1; c < block; c++) a[p][c] = times(a[p][c], inverse);
        a[p][p] = holds ? inverse : make_scalar(1, 0);
    }
    for (int32_t r = 0; r < block; r++)
        for (int32_t c = 0; c < block; c++)
            store_at(args->factors.values, place_of_factor(block, node, r, c), widen(a[r][c]));
}

/* In place. */
KRILL_BODY void solve_node(krill_stored factors, int32_t block, int64_t node, krill_sweeps sweeps,
                           scalar *v) {
    KRILL_UNROLL
    for (int32_t r = 1; r < KRILL_WIDEST_BLOCK; r++) {
        KRILL_UNROLL
        for (int32_t c = 0; c < KRILL_WIDEST_BLOCK; c++)
            if (c < r && r < block && sweeps != KRILL_UPPER_HALF)
                v[r] =
                    minus(v[r], times(scale_at(factors, place_of_factor(block, node, r, c)), v[c]));
    }
    KRILL_UNROLL
    for (int32_t r = KRILL_WIDEST_BLOCK - 1; r >= 0; r--) {
        if (r >= block) continue;
        const scalar inverse = scale_at(factors, place_of_factor(block, node, r, r));
        v[r] = sweeps == KRILL_BOTH_HALVES ? times(inverse, v[r])
                                           : scaled((real)sqrt(magnitude(inverse)), v[r]);
        KRILL_UNROLL
        for (int32_t c = 0; c < KRILL_WIDEST_BLOCK; c++)
            if (c > r && c < block && sweeps != KRILL_LOWER_HALF)
                v[r] =
                    minus(v[r], times(scale_at(factors, place_of_factor(block, node, r, c)), v[c]));
    }
}

KRILL_BODY void solve_nodes_at(const krill_solve_nodes_args *args, int64_t item) {
    const krill_block_solve *solve = &args->solve;
    const int64_t node = item >> solve->width_bits;
    const krill_nodes *nodes = &args->factors.nodes;
    if (is_skipped(solve->skip)) return;
    scalar v[KRILL_WIDEST_BLOCK];
    int32_t rows[KRILL_WIDEST_BLOCK];
    KRILL_UNROLL
    for (int32_t r = 0; r < KRILL_WIDEST_BLOCK; r++) {
        rows[r] = r < nodes->block ? (int32_t)row_of_node(nodes, node, r) : KRILL_NO_ROW;
        v[r] = rows[r] < 0
                   ? zero()
                   : ((const scalar *)solve->b)[place_in_bundle(solve->width_bits, item, rows[r])];
    }
    const krill_stored factors = {args->factors.values.data, sizeof(real) == sizeof(float)};
    solve_node(factors, nodes->block, node, solve->sweeps, v);
    const real weight = solve->weights ? (real)solve->weights->b : 1;
    KRILL_UNROLL
    for (int32_t r = 0; r < KRILL_WIDEST_BLOCK; r++) {
        if (rows[r] < 0) continue;
        const int64_t at = place_in_bundle(solve->width_bits, item, rows[r]);
        ((scalar *)solve->y)[at] =
            plus(solve->own ? ((const scalar *)solve->own)[at] : zero(), scaled(weight, v[r]));
    }
}

#endif
