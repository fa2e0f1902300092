/* The products of a window of rows go to the stack, and one simple loop finishes those rows. */
#include "kernels/common/relax.inc"

/* Four sums, so that a long row is not one chain of additions. */
KRILL_BODY scalar sum_of_row(const scalar *values, const int32_t *columns, int64_t length,
                             const scalar *x) {
    scalar sums[4] = {zero(), zero(), zero(), zero()};
    int64_t k = 0;
    for (; k + 4 <= length; k += 4)
        for (int32_t u = 0; u < 4; u++)
            sums[u] = plus(sums[u], times(values[k + u], x[columns[k + u]]));
    for (; k < length; k++) sums[0] = plus(sums[0], times(values[k], x[columns[k]]));
    return plus(plus(sums[0], sums[1]), plus(sums[2], sums[3]));
}

KRILL_BODY void relax_row(const krill_relax_args *args, const step_weights *weights, int64_t row,
                          scalar *y) {
    *y = relaxed(*weights, terms_of(args, row), *y);
}

WIDE static void relax_window(const krill_relax_args *shared, int64_t begin, int64_t count,
                              scalar *restrict y) {
    const krill_relax_args args = *shared;
    const scalar *x = args.x;
    if (args.matrix.layout == KRILL_MULTIPLIED)
        for (int64_t i = 0; i < count; i++) y[i] = x[begin + i];
    else if (args.matrix.layout != KRILL_BY_ROWS)
        product_window(&args.matrix, x, y, begin);
    else
        for (int64_t i = 0; i < count; i++) {
            const row_span span = span_of(&args.pattern, begin + i);
            y[i] =
                sum_of_row((const scalar *)args.matrix.values + span.begin,
                           (const int32_t *)args.pattern.columns.data + span.begin, span.length, x);
        }
    const step_weights weights = weights_of(&args);
    KRILL_CPU_EITHER(
        args.own,
        KRILL_CPU_EITHER(args.b,
                         KRILL_CPU_LANES(0, count, relax_row(&args, &weights, begin + i, &y[i]))))
}

static void relax_piece(const void *shared, krill_piece *piece) {
    const krill_relax_args *args = shared;
    scalar y[KRILL_WINDOW] = {0};
    for (int64_t begin = piece->begin; begin < piece->end; begin += KRILL_WINDOW) {
        const int64_t count = smaller(KRILL_WINDOW, piece->end - begin);
        relax_window(args, begin, count, y);
        __builtin_memcpy((scalar *)args->y + begin, y, (size_t)count * sizeof *y);
    }
}

KRILL_BODY void leave_lane(const krill_relax_and_leave_args *args, int64_t row, const scalar *y,
                           double factor, krill_lanes *lanes, int64_t lane) {
    double sums[KRILL_SUMS] = KRILL_NO_SUMS;
    leave_row(args, row, times(((const scalar *)args->out)[row], *y), factor, partner_of(args, row),
              sums);
    add_to_lane(lanes, lane, sums);
}

WIDE static void relax_and_leave_piece(const void *shared, krill_piece *piece) {
    krill_relax_and_leave_args args = *(const krill_relax_and_leave_args *)shared;
    const double factor = *args.factor;
    args.with.is_single =
        args.result.is_single; /* as it is already, but the compiler cannot know */
    krill_lanes lanes = {{{0}}};
    scalar y[KRILL_WINDOW] = {0};
    for (int64_t begin = piece->begin; begin < piece->end; begin += KRILL_WINDOW) {
        const int64_t count = smaller(KRILL_WINDOW, piece->end - begin);
        relax_window(&((const krill_relax_and_leave_args *)shared)->step, begin, count, y);
        KRILL_CPU_EITHER(
            args.result.is_single,
            KRILL_CPU_EITHER(args.with.data, KRILL_CPU_LANES(0, count,
                                                             leave_lane(&args, begin + i, &y[i],
                                                                        factor, &lanes, lane))))
    }
    krill_cpu_add_lanes(&lanes, &piece->totals);
}

WIDE static void enter_cycle_piece(const void *shared, krill_piece *piece) {
    const krill_enter_cycle_args args = *(const krill_enter_cycle_args *)shared;
    KRILL_CPU_EITHER(args.from.is_single,
                     KRILL_CPU_LANES(piece->begin, piece->end, enter_cycle_at(&args, i)))
}

KRILL_CPU_ENTRY(enter_cycle,
                if (!is_skipped(args->skip)) krill_cpu_run(count, enter_cycle_piece, args))
KRILL_CPU_ENTRY(relax, if (!is_skipped(args->skip)) krill_cpu_run(count, relax_piece, args))
KRILL_CPU_ENTRY(relax_and_leave,
                if (!is_skipped(args->step.skip))
                    krill_cpu_reduce(count, relax_and_leave_piece, args, &args->outcome))

static const krill_relax_kernels relax_kernels = {
    .enter_cycle = enter_cycle, .relax = relax, .relax_and_leave = relax_and_leave};
