#include "kernels/runtime/cpu/loops.h"
#include "kernels/sparse/prepared/prepare.inc"

/* A stable counting sort. */
KRILL_BODY void order_windows_at(const krill_order_windows_args *args, int64_t window) {
    const int64_t first = window * KRILL_WINDOW;
    const int64_t count = smaller(KRILL_WINDOW, args->pattern.rows - first);
    uint16_t place[UINT8_MAX + 2] = {0};
    for (int64_t i = 0; i < count; i++) place[window_key(args, first + i) + 1]++;
    for (int32_t key = 1; key <= UINT8_MAX; key++) place[key] += place[key - 1];
    for (int64_t i = 0; i < count; i++)
        args->packed.row_code[first + place[window_key(args, first + i)]++] = (uint8_t)i;
}

KRILL_BODY void pack_line(const krill_packed *packed, int64_t first, const int32_t *columns) {
    uint32_t least = INT32_MAX;
    int32_t most = 0;
    for (int32_t lane = 0; lane < KRILL_SLICE; lane++) {
        least = (uint32_t)columns[lane] < least ? (uint32_t)columns[lane] : least;
        most = columns[lane] > most ? columns[lane] : most;
    }
    const int32_t base = packed->bases[first / KRILL_SLICE] = base_of_line(least, most);
#pragma omp simd
    for (int32_t lane = 0; lane < KRILL_SLICE; lane++)
        packed->low[first + lane] = low_part(columns[lane], least, base);
    for (int32_t lane = 0; base == KRILL_WIDE_LINE && lane < KRILL_SLICE; lane++)
        packed->high[first + lane] = high_part(columns[lane], least);
}

/* Over slices, so that each row is looked up once for many lines. */
KRILL_CPU_WIDE static void pack_columns_piece(const void *shared, krill_piece *piece) {
    enum { LINES = 32 };
    const krill_pack_columns_args args = *(const krill_pack_columns_args *)shared;
    const krill_shapes none = {NULL, NULL, 0};
    for (int64_t slot = piece->begin; slot < piece->end; slot += KRILL_SLICE) {
        const slot_span span = span_of_slot(&args.packed, slot);
        for (int64_t first = 0; first < span.length; first += LINES) {
            const int64_t lines = smaller(LINES, span.length - first);
            int32_t columns[LINES][KRILL_SLICE];
            __builtin_memset(columns, -1, (size_t)lines * sizeof *columns);
            for (int64_t lane = 0; lane < KRILL_SLICE; lane++) {
                const int64_t own =
                    own_row_of_slot(&args.packed, smaller(slot + lane, args.pattern.rows - 1));
                const row_view row = view_of_row(&args.pattern, &none, own);
                const int64_t count = smaller(lines, row.length - first);
                fetch_early(row.columns, (int64_t)KRILL_WINDOW * span.length, sizeof *row.columns);
                KRILL_CPU_EITHER(args.place, for (int64_t j = 0; j < count; j++) columns[j][lane] =
                                                 args.place ? args.place[row.columns[first + j]]
                                                            : row.columns[first + j])
            }
            for (int64_t j = 0; j < lines; j++)
                pack_line(&args.packed, span.first + (first + j) * KRILL_SLICE, columns[j]);
        }
    }
}

KRILL_CPU_KERNEL(pack_columns, krill_cpu_run(count, pack_columns_piece, args))
KRILL_CPU_EACH(find_shapes)
KRILL_CPU_MAX(assign_shapes)
KRILL_CPU_MAX(mark_long_rows)
KRILL_CPU_EACH(order_windows)
KRILL_CPU_EACH(size_slices)
KRILL_CPU_EACH(sample_closeness)
KRILL_CPU_EACH(spread_labels)
KRILL_CPU_EACH(invert_order)
KRILL_CPU_EACH(size_panels)
KRILL_CPU_EACH_ENTRY(fill_panels)

const krill_prepare_kernels krill_cpu_prepare = {.find_shapes = find_shapes,
                                                 .assign_shapes = assign_shapes,
                                                 .mark_long_rows = mark_long_rows,
                                                 .order_windows = order_windows,
                                                 .size_slices = size_slices,
                                                 .pack_columns = pack_columns,
                                                 .sample_closeness = sample_closeness,
                                                 .spread_labels = spread_labels,
                                                 .invert_order = invert_order,
                                                 .size_panels = size_panels,
                                                 .fill_panels = fill_panels};
