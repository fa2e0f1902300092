/* The bodies of bundle.h. Each works on a part of a bundle's row, which one load brings. */
#include "kernels/amg/bundle.h"
#include "kernels/amg/stored.inc"
#include "kernels/sparse/prepared/slices.h"
#include "kernels/sparse/spgemm/blocked_rows.inc"

enum {
    PART_BITS = KRILL_ON_GPU ? KRILL_GPU_WIDTH_BITS : KRILL_CPU_WIDTH_BITS,
    PART = 1 << PART_BITS
};

#if KRILL_ON_GPU || KRILL_IS_COMPLEX
typedef struct __attribute__((aligned(16))) row_part {
    scalar of[PART];
} row_part;
#else
/* Left to itself, GCC would keep most of a row's sums in scalar registers. */
typedef scalar register_part __attribute__((vector_size(32), aligned(16)));
typedef union row_part {
    scalar of[PART];
    register_part in_registers[PART * sizeof(scalar) / sizeof(register_part)];
} row_part;
#endif

/* The same part of every row. */
typedef struct strand {
    const row_part *first;
    uint32_t pitch;
} strand;

KRILL_BODY strand strand_of(const void *bundle, int32_t width_bits, int32_t which) {
    const strand made = {(const row_part *)bundle + which,
                         1U << (uint32_t)(width_bits - PART_BITS)};
    return made;
}

KRILL_BODY row_part part_at(strand x, int64_t row) {
    return x.first[(uint64_t)(uint32_t)row * x.pitch];
}

KRILL_BODY row_part zero_part(void) {
    row_part made;
    KRILL_UNROLL
    for (int32_t c = 0; c < PART; c++) made.of[c] = zero();
    return made;
}

KRILL_BODY void add_multiple(row_part *sum, scalar factor, row_part x) {
#if KRILL_ON_GPU || KRILL_IS_COMPLEX
    for (int32_t c = 0; c < PART; c++) sum->of[c] = plus(sum->of[c], times(factor, x.of[c]));
#else
    KRILL_UNROLL
    for (int32_t v = 0; v < (int32_t)(sizeof x / sizeof(register_part)); v++)
        sum->in_registers[v] += factor * x.in_registers[v];
#endif
}

KRILL_BODY void add_weighted(row_part *sum, double weight, row_part x) {
    add_multiple(sum, make_scalar((real)weight, 0), x);
}

KRILL_BODY krill_stored column_in(const krill_loose_vectors *vectors, const void *first,
                                  int32_t c) {
    const krill_stored column = {(char *)first +
                                     krill_member_of(&vectors->columns, c) * vectors->columns.pitch,
                                 vectors->is_single};
    return column;
}

KRILL_BODY scalar row_scale(const krill_loose_vectors *vectors, int64_t row) {
    return vectors->scales ? ((const scalar *)vectors->scales)[row] : make_scalar(1, 0);
}

KRILL_BODY void make_bundle_at(const krill_make_bundle_args *args, int64_t row, int32_t which) {
    const krill_loose_vectors *from = &args->from;
    const int64_t own_row = args->order ? args->order[row] : row;
    const scalar scale = row_scale(from, own_row);
    row_part made = zero_part();
    KRILL_UNROLL
    for (int32_t c = 0; c < PART; c++)
        if (which * PART + c < from->columns.count)
            made.of[c] = times(
                scale,
                narrow(stored_at(column_in(from, from->columns.x, which * PART + c), own_row)));
    ((row_part *)args->to)[(row << (args->width_bits - PART_BITS)) + which] = made;
}

/* A GPU issues the loads of so many entries before it uses any. More would cost it threads. */
enum { ENTRIES_AT_ONCE = KRILL_ON_GPU ? 3 : 1 };

/* Padding is zero, and has valid columns. */
typedef struct entry_batch {
    scalar value[ENTRIES_AT_ONCE];
    int32_t column[ENTRIES_AT_ONCE];
} entry_batch;

KRILL_BODY void add_batch(const entry_batch *batch, strand x, row_part *sum) {
    row_part factor[ENTRIES_AT_ONCE];
    for (int32_t u = 0; u < ENTRIES_AT_ONCE; u++) factor[u] = part_at(x, batch->column[u]);
    for (int32_t u = 0; u < ENTRIES_AT_ONCE; u++) add_multiple(sum, batch->value[u], factor[u]);
}

KRILL_BODY void add_dia_terms(const krill_packed *matrix, strand x, int64_t row, row_part *sum) {
    const int32_t before = (int32_t)row, after = (int32_t)(matrix->rows - 1 - row);
    const scalar *values = (const scalar *)matrix->values + row;
    add_multiple(sum, *values, part_at(x, row));
    for (int32_t first = 1; first < matrix->width; first += ENTRIES_AT_ONCE) {
        entry_batch upper, lower;
        for (int32_t u = 0; u < ENTRIES_AT_ONCE; u++) {
            const int32_t offset =
                first + u < matrix->width ? matrix->offsets[first + u] : INT32_MAX;
            const scalar *diagonal = values + (first + u) * matrix->pitch;
            upper.value[u] = offset <= after ? *diagonal : zero();
            upper.column[u] = before + (offset <= after ? offset : 0);
            lower.value[u] = offset <= before ? conjugate(diagonal[-offset]) : zero();
            lower.column[u] = before - (offset <= before ? offset : 0);
        }
        add_batch(&upper, x, sum);
        add_batch(&lower, x, sum);
    }
}

KRILL_BODY void add_slice_terms(const krill_packed *matrix, int32_t layout, strand x, int64_t slot,
                                row_part *sum) {
    const slot_span span = span_of_slot(matrix, slot);
    const int32_t *shape = layout == KRILL_SELL ? NULL : shape_of_row(matrix, slot);
    for (int32_t first = 0; first < span.length; first += ENTRIES_AT_ONCE) {
        entry_batch batch;
        int32_t base[ENTRIES_AT_ONCE];
        const int64_t start = span.first + (int64_t)first * KRILL_SLICE;
        for (int32_t u = 0; u < ENTRIES_AT_ONCE; u++) {
            const int64_t k = start + (int64_t)u * KRILL_SLICE;
            const bool is_there = first + u < span.length;
            batch.value[u] = is_there ? ((const scalar *)matrix->values)[k] : zero();
            base[u] = !is_there              ? 0
                      : layout == KRILL_SELL ? matrix->bases[(uint64_t)k / KRILL_SLICE]
                                             : (int32_t)slot;
            batch.column[u] = !is_there              ? 0
                              : layout == KRILL_SELL ? matrix->low[k]
                                                     : shape[first + u];
        }
        for (int32_t u = 0; u < ENTRIES_AT_ONCE; u++)
            batch.column[u] +=
                layout == KRILL_SELL
                    ? column_origin(matrix, base[u], start + (int64_t)u * KRILL_SLICE)
                    : base[u];
        add_batch(&batch, x, sum);
    }
}

/* A lane takes every so many blocks. */
KRILL_BODY void add_csr_terms(const krill_relax_args *step, strand x, int64_t row, int32_t lane,
                              int32_t lanes, row_part *sum) {
    const blocked_row in = blocked_row_of(&step->pattern, step->shape, row);
    const scalar *values = (const scalar *)step->matrix.values + in.first_value;
    const int32_t *corners = (const int32_t *)step->pattern.columns.data + in.blocks.begin;
    const int32_t blocks = (int32_t)in.blocks.length, width = step->shape.width;
    for (int32_t first = lane; first < blocks; first += ENTRIES_AT_ONCE * lanes) {
        entry_batch batch;
        for (int32_t u = 0; u < ENTRIES_AT_ONCE; u++)
            batch.column[u] = corners[first + u * lanes < blocks ? first + u * lanes : first] - 1;
        for (int32_t j = 0; j < width; j++) {
            for (int32_t u = 0; u < ENTRIES_AT_ONCE; u++) {
                const int32_t block = first + u * lanes;
                batch.value[u] = block < blocks ? values[(int64_t)block * width + j] : zero();
                batch.column[u]++;
            }
            add_batch(&batch, x, sum);
        }
    }
}

/* A lane's share of the product. Only KRILL_BY_ROWS has more than one lane. */
KRILL_BODY row_part share_of_product(const krill_relax_bundle_args *args, int32_t layout,
                                     int64_t slot, int32_t which, int32_t lane, int32_t lanes) {
    const strand x = strand_of(args->step.x, args->width_bits, which);
    if (layout == KRILL_MULTIPLIED) return part_at(x, slot);
    row_part sum = zero_part();
    if (layout == KRILL_SYMMETRIC_DIA)
        add_dia_terms(&args->step.matrix, x, slot, &sum);
    else if (layout == KRILL_BY_ROWS)
        add_csr_terms(&args->step, x, slot, lane, lanes, &sum);
    else
        add_slice_terms(&args->step.matrix, layout, x, slot, &sum);
    return sum;
}

KRILL_BODY void leave_bundle(const krill_relax_bundle_args *args, int64_t row, int32_t which,
                             row_part y) {
    const krill_loose_vectors *to = &args->to;
    const scalar scale = row_scale(to, row);
    const double factor = args->factor ? *args->factor : 1;
    KRILL_UNROLL
    for (int32_t c = 0; c < PART; c++) {
        const int32_t column = which * PART + c;
        if (column >= to->columns.count || *krill_flag_of(&to->columns, column)) continue;
        const krill_number value = widen(times(scale, y.of[c]));
        store_at(column_in(to, to->columns.y, column), row,
                 number(factor * value.re, factor * value.im));
    }
}

KRILL_BODY void finish_part(const krill_relax_bundle_args *args, int32_t layout, int64_t slot,
                            int32_t which, row_part product) {
    const krill_relax_args *step = &args->step;
    const int64_t row = layout == KRILL_SELL ? row_of_sell_slot(&step->matrix, slot)
                        : layout == KRILL_BY_ROWS && args->listed ? args->listed[slot]
                                                                  : slot;
    const krill_weights *weights = step->weights;
    row_part y = product;
    if (weights) {
        y = zero_part();
        add_weighted(&y, weights->product, product);
        if (step->b)
            add_weighted(&y, weights->b, part_at(strand_of(step->b, args->width_bits, which), row));
        if (step->own)
            add_weighted(&y, weights->own,
                         part_at(strand_of(step->own, args->width_bits, which), row));
    }
    if (args->to.columns.count > 0)
        leave_bundle(args,
                     layout == KRILL_SELL && step->matrix.order ? step->matrix.order[row] : row,
                     which, y);
    else
        ((row_part *)step->y)[(row << (args->width_bits - PART_BITS)) + which] = y;
}
