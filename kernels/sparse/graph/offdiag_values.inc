/* The bodies of offdiag.h that touch values. */
#include "kernels/sparse/graph/halo_shared.h"
#include "kernels/sparse/graph/offdiag_rows.inc"
#include "kernels/sparse/prepared/extents.inc"
#include "kernels/sparse/prepared/slices.h"
#include "kernels/sparse/spgemm/blocked_rows.inc"
#include "kernels/sparse/spmv/extended.inc"

KRILL_BODY void add_offdiag_at(const krill_add_offdiag_args *args, int64_t i, row_team team) {
    if (is_skipped(args->skip)) return;
    const scalar sum = scalar_sum_in(team, offdiag_product(args, i, team));
    if (!leads(team)) return;
    const int64_t row = args->block.list[i];
    scalar *y = row < args->block.own_rows ? (scalar *)args->y + row
                                           : (scalar *)args->ghost_y + (row - args->block.own_rows);
    *y = plus(*y, args->weight ? scaled((real)*args->weight, sum) : sum);
}

/* The earlier sums are read before the last thread can replace them. */
KRILL_BODY void add_offdiag_and_dot_at(const krill_add_offdiag_and_dot_args *args, int64_t i,
                                       double *sums) {
    const row_team alone = {0, 1};
    const int64_t row = args->sum.block.list[i];
    scalar *y = (scalar *)args->sum.y + row;
    const scalar with = ((const scalar *)args->with)[row];
    double before[KRILL_SUMS] = {0};
    double after[KRILL_SUMS] = {0};
    add_to_dot(before, with, *y);
    *y = plus(*y, offdiag_product(&args->sum, i, alone));
    add_to_dot(after, with, *y);
    for (int32_t s = 0; s < DOT_SUMS; s++)
        sums[s] += after[s] - before[s] + (i == 0 ? args->outcome.sums[s] : 0);
}

KRILL_BODY void offdiag_residual_at(const krill_offdiag_residual_args *args, int64_t i) {
    const krill_boundary_rows *offdiag = &args->rows;
    const krill_csr whole = as_assembled(&offdiag->whole);
    const int64_t row = offdiag->list[i];
    const int64_t first = index_at(whole.row_start, row);
    extended_sum sum = extended_zero();
    row_extent extent = {0, 0};
    for (int64_t j = 0; j < offdiag->value_start[i + 1] - offdiag->value_start[i]; j++) {
        const int64_t column = index_at(whole.columns, first + j);
        const scalar x = column < whole.rows ? ((const scalar *)args->x)[column]
                                             : ((const scalar *)args->ghosts)[column - whole.rows];
        const scalar entry = ((const scalar *)offdiag->values)[offdiag->value_start[i] + j];
        extended_add_product(&sum, widen(entry), widen(x));
        extend_by(&extent, entry, x);
    }
    if (args->sizes) args->sizes[row] = sizes_of(extent, ((const scalar *)args->b)[row]);
    ((scalar *)args->r)[row] =
        extended_axpby(make_scalar(-1, 0), sum, make_scalar(1, 0), (const scalar *)args->b + row);
}

/* Adds one part of a_ij. That of a_ji comes with the same key and the opposite
 * `sign`. Doubles of one sign are ordered as their bits are, so neighbours differ by 1. */
KRILL_BODY void print_part(uint64_t *prints, uint64_t key, uint64_t sign, double part) {
    if (part == 0) return;
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &part, sizeof bits);
    prints[KRILL_OF_VALUES] += sign * mix_bits(key ^ mix_bits(bits));
    const uint64_t size =
        (key >> (64U - KRILL_GAP_WEIGHT_BITS)) + (1U << (KRILL_GAP_WEIGHT_BITS - 1U));
    const uint64_t weight = sign * ((key % 2 == 0) == (part > 0) ? size : 0 - size);
    prints[KRILL_HIGH_GAPS] += weight * (bits << 1U >> 33U);
    prints[KRILL_LOW_GAPS] += weight * (bits & UINT32_MAX);
}

KRILL_BODY void hash_offdiag_at(const krill_hash_offdiag_args *args, int64_t i) {
    const krill_offdiag_block *block = &args->block;
    const int64_t here = global_number(&args->numbering, block->list[i]);
    uint64_t prints[KRILL_PRINTS] = {0};
    for (int64_t k = block->start[i]; k < block->start[i + 1]; k++) {
        const int64_t there = global_number(&args->numbering, block->columns[k]);
        const uint64_t key =
            mix_bits(mix_bits((uint64_t)smaller(here, there) + 1) + (uint64_t)larger(here, there));
        const uint64_t sign = here < there ? 1 : UINT64_MAX;
        const krill_number value = widen(((const scalar *)args->values)[block->source[k]]);
        /* A periodic ghost may be the row's own unknown, and the entry its own transpose. */
        if (here != there) {
            prints[KRILL_OF_PLACES] += sign * key;
            print_part(prints, key, sign, value.re);
        }
        if (IS_COMPLEX)
            print_part(prints, mix_bits(key), sign, here < there ? value.im : -value.im);
    }
    for (int32_t p = 0; p < KRILL_PRINTS; p++) args->prints[p * block->rows + i] = prints[p];
}

/* Each lane adds to its own entries of the sum, so that the terms of one come in their order. */
KRILL_BODY void add_term_row(const krill_add_rows_args *args, blocked_row to, blocked_row from,
                             row_team team) {
    const int32_t width = args->shape.width;
    const krill_indices columns = {args->sum.columns.data, 0, 0};
    for (int64_t j = 0; team.lane < team.lanes && j < from.blocks.length; j++) {
        const int64_t place =
            lower_bound(columns, to.blocks.begin, to.blocks.begin + to.blocks.length,
                        narrow_column(&args->terms, from.blocks.begin + j)) -
            to.blocks.begin;
        for (int32_t c = 0; c < width; c++) {
            scalar *sum = (scalar *)args->values + to.first_value + place * width + c;
            if (((place * width + c) & (team.lanes - 1)) == team.lane)
                *sum = plus(*sum,
                            ((const scalar *)args->term_values)[from.first_value + j * width + c]);
        }
    }
}

KRILL_BODY void add_rows_at(const krill_add_rows_args *args, int64_t row, row_team team) {
    const blocked_row to = blocked_row_of(&args->sum, args->shape, row);
    const blocked_row own = blocked_row_of(&args->terms, args->shape, row);
    const bool is_whole = own.blocks.length == to.blocks.length;
    const scalar *own_values = (const scalar *)args->term_values + own.first_value;
    const row_span values = {0, to.blocks.length * args->shape.width};
    KRILL_FOR_SHARE (j, team, values)
        ((scalar *)args->values)[to.first_value + j] = is_whole ? own_values[j] : zero();
    const row_span terms = span_of(&args->choice, row);
    for (int64_t t = is_whole; t < terms.length; t++)
        add_term_row(args, to,
                     blocked_row_of(&args->terms, args->shape,
                                    narrow_column(&args->choice, terms.begin + t)),
                     team);
}
