#include "kernels/amg/energy.inc"
#include "kernels/amg/fetch_cpu.h"
#include "kernels/amg/places_cpu.inc"
#include "kernels/amg/prolong.inc"
#include "kernels/sparse/prepared/cursors_cpu.h"

KRILL_BODY scalar entry_across(const krill_scaled *matrix, int64_t row, int64_t column,
                               transposed_cursors *cursors) {
    if (column >= matrix->pattern.rows) return element_of_ghost(matrix, column, row);
    const row_span span = span_of(&matrix->pattern, column);
    const row_view view = {span.begin, (const int32_t *)matrix->pattern.columns.data + span.begin,
                           (int32_t)span.length, 0};
    const int64_t k = entry_at_cursor(&view, row, cursor_of(cursors, column));
    return k < 0 ? zero() : value_at(matrix, k);
}

/* It first lists the entries that need a_ji, which cannot be predicted. */
KRILL_BODY void smooth_unsymmetric_row(const krill_smooth_prolongator_args *args, int64_t row,
                                       row_span span, transposed_cursors *cursors) {
    const krill_scaled *matrix = &args->matrix;
    const uint8_t *places = args->prolongator.place;
    *cursor_of(cursors, row + INT16_MAX) = 0;
    /* For the last j, a_ji is in a row that nothing has read yet. */
    fetch_after(matrix, smaller(narrow_column(&matrix->pattern, span.begin + span.length - 1),
                                matrix->pattern.rows));
    row_tally tally = {zero(), 0, 0};
    uint8_t listed[UINT8_MAX + 1];
    scalar sums[KRILL_PLAIN_PLACES + 1] = {0}, convective[KRILL_PLAIN_PLACES + 1] = {0};
    const bool looks_across = !is_convective(&args->prolongator, row);
    int32_t count = 0;
    for (int64_t k = span.begin; k < span.begin + span.length; k++) {
        const int32_t place = places[k];
        tally_entry(matrix, k, place, &tally);
        add_to_place(sums, place, scaled((real)matrix->factor, value_at(matrix, k)));
        const bool is_listed = looks_across & is_of_other_aggregate(place);
        *cursor_of(cursors, narrow_column(&matrix->pattern, k)) += !is_listed;
        listed[count] = (uint8_t)(k - span.begin);
        count += is_listed;
    }
    for (int32_t i = 0; i < count; i++) {
        const int64_t k = span.begin + listed[i];
        const scalar a_ji = entry_across(matrix, row, narrow_column(&matrix->pattern, k), cursors);
        add_to_place(convective, places[k], convective_part(matrix, row, k, a_ji));
    }
    store_smoothed_row(args, row, KRILL_ONE_LANE, sums, convective, tally);
}

KRILL_BODY void smooth_row(const krill_smooth_prolongator_args *args, int64_t row,
                           transposed_cursors *cursors) {
    const krill_scaled *matrix = &args->matrix;
    const row_span span = span_of(&matrix->pattern, row);
    if (!matrix->is_hermitian && matrix->nodes.block == 1 && span.length > 0 &&
        span.length <= UINT8_MAX)
        smooth_unsymmetric_row(args, row, span, cursors);
    else
        KRILL_CPU_EITHER(matrix->is_hermitian, smooth_prolongator_at(args, row, KRILL_ONE_LANE))
}

static void smooth_prolongator_piece(const void *shared, krill_piece *piece) {
    const krill_smooth_prolongator_args args = *(const krill_smooth_prolongator_args *)shared;
    transposed_cursors cursors = {{0}};
    KRILL_CPU_EITHER(args.matrix.in.is_single && args.matrix.out.is_single,
                     for (int64_t row = piece->begin, end = piece->end; row < end; row++)
                         smooth_row(&args, row, &cursors))
}

KRILL_CPU_KERNEL(smooth_prolongator, krill_cpu_split(count, args->matrix.pattern.entries / 4,
                                                     smooth_prolongator_piece, args))

KRILL_CPU_WIDE static void minimize_energy_piece(const void *shared, krill_piece *piece) {
    const krill_minimize_energy_args args = *(const krill_minimize_energy_args *)shared;
    KRILL_CPU_EITHER(args.pattern.row_start.wide,
                     for (int64_t row = piece->begin, end = piece->end; row < end; row++)
                         minimize_energy_at(&args, row, KRILL_ONE_LANE))
}

KRILL_CPU_KERNEL(minimize_energy,
                 krill_cpu_split(count, args->matrix.pattern.entries, minimize_energy_piece, args))

static void fill_restriction_piece(const void *shared, krill_piece *piece) {
    enum { AHEAD = 64 };
    const krill_fill_restriction_args args = *(const krill_fill_restriction_args *)shared;
    KRILL_CPU_EITHER(
        args.height == 1 && !args.source.wide && !args.columns.wide && args.matrix.in.is_single &&
            args.matrix.out.is_single,
        for (int64_t k = piece->begin, end = piece->end; k < end; k++) {
            fetch_early(args.from, index_at(args.source, smaller(k + AHEAD, end - 1)) * args.height,
                        sizeof(scalar));
            fill_restriction_at(&args, k);
        })
}

KRILL_CPU_KERNEL(fill_restriction, krill_cpu_run(count, fill_restriction_piece, args))
KRILL_CPU_EACH(find_first_columns)
KRILL_CPU_SUM(sample_dominance)
KRILL_CPU_EACH(find_convective)

const krill_prolong_kernels KRILL_TYPED(prolong) = {.find_first_columns = find_first_columns,
                                                    .find_places = find_places,
                                                    .list_places = list_places,
                                                    .smooth_prolongator = smooth_prolongator,
                                                    .sample_dominance = sample_dominance,
                                                    .minimize_energy = minimize_energy,
                                                    .find_convective = find_convective,
                                                    .fill_restriction = fill_restriction};
