#include "kernels/runtime/cpu/loops.h"
#include "kernels/sparse/prepared/prepare_values.inc"
#include "kernels/sparse/prepared/row_codes_cpu.h"

KRILL_CPU_EACH(conjugate_values)

/* In rows of one shape, each diagonal has one place among their values. */
static void pack_dia_rows(const void *shared, krill_piece *piece) {
    const krill_pack_values_args args = *(const krill_pack_values_args *)shared;
    for (int64_t row = piece->begin, rows = 0; row < piece->end; row += rows) {
        rows = equal_codes(args.shapes.of_row + row, smaller(KRILL_WINDOW, piece->end - row));
        const row_view view = view_of_row(&args.pattern, &args.shapes, row);
        const int64_t *start = args.value_start + row;
        for (int32_t d = 0; d < args.packed.width; d++) {
            const int64_t column = row + args.packed.offsets[d];
            const int32_t j = seek_column(&view, column, view.length - args.packed.width + d);
            const scalar *from = (const scalar *)args.values + j;
            scalar *to = (scalar *)args.packed.values + d * args.packed.pitch + row;
            if (has_column_at(&view, j, column))
                for (int64_t i = 0; i < rows; i++) to[i] = from[start[i]];
            else
                for (int64_t i = 0; i < rows; i++) to[i] = zero();
        }
    }
}

/* A whole slice of rows in their own order, a line at a time. */
KRILL_BODY void pack_ell_slice(const krill_pack_values_args *args, int64_t slot) {
    enum { AHEAD = 1024 };
    const int64_t *start = (const int64_t *)args->pattern.row_start.data + slot;
    const slot_span span = span_of_slot(&args->packed, slot);
    const int64_t *first = args->value_start + slot, size = (int64_t)span.length * KRILL_SLICE;
    const bool is_full =
        start[KRILL_SLICE] - start[0] == size && first[KRILL_SLICE] - first[0] == size;
    const scalar *values = args->values, *from = values + first[0];
    scalar *to = (scalar *)args->packed.values + span.first;
    for (int64_t j = 0; j < span.length; j++, to += KRILL_SLICE) {
        for (int64_t i = 0; i < KRILL_SLICE; i += KRILL_CACHE_LINE / sizeof *to) {
            fetch_early(from, AHEAD + j * KRILL_SLICE + i, sizeof *from);
            fetch_early(to, AHEAD + i, sizeof *to);
        }
        if (is_full) {
#pragma GCC unroll 8
            for (int64_t i = 0; i < KRILL_SLICE; i++) to[i] = from[i * span.length + j];
        } else {
#pragma GCC unroll 8
            for (int64_t i = 0; i < KRILL_SLICE; i++)
                to[i] = start[i] + j < start[i + 1] ? values[first[i] + j] : zero();
        }
    }
}

/* Whole rows of slices, since one core has no use for chunks. */
static void pack_rows(const void *shared, krill_piece *piece) {
    const krill_pack_values_args args = *(const krill_pack_values_args *)shared;
    int64_t slot = piece->begin;
    const int64_t end = piece->end;
    for (; args.packed.layout == KRILL_PATTERN_ELL && slot + KRILL_SLICE <= end;
         slot += KRILL_SLICE)
        pack_ell_slice(&args, slot);
    for (; slot < end; slot++) {
        const int64_t own = own_row_of_slot(&args.packed, slot);
        const row_span row = stored_span(&args.pattern, &args.packed, own);
        const slot_span span = span_of_slot(&args.packed, slot);
        const scalar *from = (const scalar *)args.values + args.value_start[own];
        scalar *to = (scalar *)args.packed.values + span.first;
        /* A window's rows are read out of order, so the next is asked for in order. */
        const int64_t *later = args.value_start + smaller(slot + KRILL_WINDOW, end - 1);
        fetch_early(args.values, later[0], sizeof *from);
        fetch_early(args.values, (later[0] + later[1]) / 2, sizeof *from);
        for (int64_t j = 0; j < row.length; j++) to[j * KRILL_SLICE] = from[j];
        for (int64_t j = row.length; j < span.length; j++) to[j * KRILL_SLICE] = zero();
    }
}

static void pack_values(krill_backend *backend, int64_t count, const krill_pack_values_args *args) {
    (void)backend;
    (void)count;
    krill_cpu_run(args->pattern.rows,
                  args->packed.layout == KRILL_SYMMETRIC_DIA ? pack_dia_rows : pack_rows, args);
}

KRILL_CPU_EACH(unpack_values)

const krill_prepare_values_kernels KRILL_TYPED(prepare_values) = {
    .conjugate_values = conjugate_values,
    .pack_values = pack_values,
    .unpack_values = unpack_values};
