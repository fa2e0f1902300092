/* Multiplying by a krill_offdiag_block. */
#ifndef KRILL_KERNELS_SPARSE_GRAPH_OFFDIAG_ROWS_INC
#define KRILL_KERNELS_SPARSE_GRAPH_OFFDIAG_ROWS_INC

#include "kernels/runtime/team_sums.inc"
#include "kernels/sparse/graph/offdiag.h"

/* This lane's share of its i-th row. */
KRILL_BODY scalar offdiag_product(const krill_add_offdiag_args *args, int64_t i, row_team team) {
    const krill_offdiag_block *block = &args->block;
    const row_span span = {block->start[i], block->start[i + 1] - block->start[i]};
    scalar sum = zero();
    KRILL_FOR_SHARE (k, team, span) {
        const int64_t column = block->columns[k];
        const scalar x = column < block->own_cols
                             ? ((const scalar *)args->x)[column]
                             : ((const scalar *)args->ghosts)[column - block->own_cols];
        sum = plus(sum, block->values ? times(((const scalar *)block->values)[k], x) : x);
    }
    return sum;
}

#endif
