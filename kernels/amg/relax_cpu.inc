/* The products of a window of rows go to the stack, and one simple loop finishes those rows. */
#include "kernels/amg/relax.inc"
#include "kernels/sparse/prepared/packed_rows_cpu.h"

enum { ROW_RUN = 6 };

KRILL_BODY scalar term_at(const krill_relax_args *args, int64_t k) {
    return times(((const scalar *)args->matrix.values)[k],
                 ((const scalar *)args->x)[narrow_column(&args->pattern, k)]);
}

KRILL_BODY scalar pair_at(const krill_relax_args *args, int64_t k) {
    return plus(term_at(args, k), term_at(args, k + 1));
}

KRILL_BODY void fetch_entries(const krill_relax_args *args, int64_t k) {
    enum { AHEAD = 512 };
    fetch_early(args->matrix.values, k + AHEAD, sizeof(scalar));
    fetch_early(args->pattern.columns.data, k + AHEAD, sizeof(int32_t));
}

/* A row goes in runs. The end of a loop over the rest would be mispredicted, so the last run goes
 * on into the next row, and the row picks the partial sum that is its own. */
KRILL_BODY scalar sum_of_row(const krill_relax_args *args, int64_t k, int64_t end) {
    scalar sum = zero();
    fetch_entries(args, k);
    for (; end - k > ROW_RUN; k += ROW_RUN) {
        fetch_entries(args, k + ROW_RUN);
        sum = plus(sum, plus(plus(pair_at(args, k), pair_at(args, k + 2)), pair_at(args, k + 4)));
    }
    if (k + ROW_RUN > args->pattern.entries) {
        for (; k < end; k++) sum = plus(sum, term_at(args, k));
        return sum;
    }
    scalar sums[ROW_RUN + 1];
    sums[0] = sum;
#pragma GCC unroll 8
    for (int64_t j = 0; j < ROW_RUN; j++) sums[j + 1] = sum = plus(sum, term_at(args, k + j));
    return sums[end - k];
}

/* Not WIDE: gathering into vectors costs more than it saves. */
KRILL_CPU_NARROW static void multiply_rows(const krill_relax_args *shared, int64_t begin,
                                           int64_t count, scalar *restrict y) {
    const krill_relax_args args = *shared;
    for (int64_t i = 0, k = index_at(args.pattern.row_start, begin), end = 0; i < count;
         i++, k = end) {
        end = index_at(args.pattern.row_start, begin + i + 1);
        y[i] = sum_of_row(&args, k, end);
    }
}

KRILL_BODY scalar sum_of_wide_row(const krill_relax_args *args, int32_t width, blocked_row in) {
    const scalar *values = (const scalar *)args->matrix.values + in.first_value;
    scalar sums[KRILL_WIDEST_BLOCK] = {0};
    for (int64_t k = in.blocks.begin; k < in.blocks.begin + in.blocks.length; k++) {
        const scalar *x = (const scalar *)args->x + narrow_column(&args->pattern, k);
        fetch_early(values, KRILL_WINDOW, sizeof(scalar));
        KRILL_UNROLL
        for (int32_t c = 0; c < width; c++) sums[c] = plus(sums[c], times(values[c], x[c]));
        values += width;
    }
    for (int32_t c = 1; c < width; c++) sums[0] = plus(sums[0], sums[c]);
    return sums[0];
}

KRILL_CPU_NARROW static void multiply_blocked_rows(const krill_relax_args *shared, int64_t begin,
                                                   int64_t count, scalar *restrict y) {
    krill_relax_args args = *shared;
    for (int64_t i = 0; i < count; i++) {
        const blocked_row in = blocked_row_of(&args.pattern, args.shape, begin + i);
        if (args.shape.width == 1) {
            args.matrix.values = (scalar *)shared->matrix.values + in.first_value - in.blocks.begin;
            y[i] = sum_of_row(&args, in.blocks.begin, in.blocks.begin + in.blocks.length);
        } else {
            y[i] = args.shape.width == 6 ? sum_of_wide_row(&args, 6, in)
                                         : sum_of_wide_row(&args, args.shape.width, in);
        }
    }
}

KRILL_BODY void relax_row(const krill_relax_args *args, const step_weights *weights, int64_t row,
                          scalar *y) {
    *y = relaxed(*weights, terms_of(args, row), *y);
}

KRILL_CPU_WIDE static void relax_window(const krill_relax_args *shared, int64_t begin,
                                        int64_t count, scalar *restrict y) {
    const krill_relax_args args = *shared;
    const scalar *x = args.x;
    if (args.matrix.layout == KRILL_MULTIPLIED)
        for (int64_t i = 0; i < count; i++) y[i] = x[begin + i];
    else if (args.matrix.layout != KRILL_BY_ROWS)
        product_window(&args.matrix, x, y, begin);
    else if (krill_is_blocked(args.shape))
        multiply_blocked_rows(shared, begin, count, y);
    else
        multiply_rows(shared, begin, count, y);
    const step_weights weights = weights_of(&args);
    KRILL_CPU_EITHER(
        args.own,
        KRILL_CPU_EITHER(args.b,
                         KRILL_CPU_LANES(0, count, relax_row(&args, &weights, begin + i, &y[i]))))
}

static void relax_piece(const void *shared, krill_piece *piece) {
    const krill_relax_args *args = shared;
    scalar y[KRILL_WINDOW] = {0};
    const int64_t reach = reach_of_piece(&args->matrix, piece);
    for (int64_t begin = piece->begin; begin < piece->end; begin += KRILL_WINDOW) {
        fetch_frontier(args->x, begin, reach);
        const int64_t count = smaller(KRILL_WINDOW, piece->end - begin);
        relax_window(args, begin, count, y);
        __builtin_memcpy((scalar *)args->y + begin, y, (size_t)count * sizeof *y);
    }
}

KRILL_BODY void leave_lane(const krill_relax_and_leave_args *args, int64_t row, const scalar *y,
                           double factor, krill_lanes *lanes, int64_t lane) {
    double sums[KRILL_SUMS] = KRILL_NO_SUMS;
    leave_row(args, row, times(((const scalar *)args->exit.out)[row], *y), factor,
              partner_of(args, row), sums);
    add_to_lane(lanes, lane, sums);
}

KRILL_CPU_WIDE static void relax_and_leave_piece(const void *shared, krill_piece *piece) {
    krill_relax_and_leave_args args = *(const krill_relax_and_leave_args *)shared;
    const krill_relax_args *step = &((const krill_relax_and_leave_args *)shared)->step;
    const double factor = *args.exit.factor;
    args.exit.with.is_single =
        args.exit.result.is_single; /* as it is already, but the compiler cannot know */
    krill_lanes lanes = {{{0}}};
    scalar y[KRILL_WINDOW] = {0};
    const int64_t reach = reach_of_piece(&step->matrix, piece);
    for (int64_t begin = piece->begin; begin < piece->end; begin += KRILL_WINDOW) {
        fetch_frontier(args.step.x, begin, reach);
        const int64_t count = smaller(KRILL_WINDOW, piece->end - begin);
        relax_window(step, begin, count, y);
        KRILL_CPU_EITHER(args.exit.result.is_single,
                         KRILL_CPU_EITHER(args.exit.with.data,
                                          KRILL_CPU_LANES(0, count,
                                                          leave_lane(&args, begin + i, &y[i],
                                                                     factor, &lanes, lane))))
    }
    krill_cpu_add_lanes(&lanes, &piece->totals);
}

KRILL_CPU_WIDE static void enter_cycle_piece(const void *shared, krill_piece *piece) {
    const krill_enter_cycle_args args = *(const krill_enter_cycle_args *)shared;
    KRILL_CPU_EITHER(args.from.is_single,
                     KRILL_CPU_LANES(piece->begin, piece->end, enter_cycle_at(&args, i)))
}

KRILL_CPU_KERNEL(enter_cycle,
                 if (!is_skipped(args->skip)) krill_cpu_run(count, enter_cycle_piece, args))

static void relax(krill_backend *backend, int64_t count, const krill_relax_args *args) {
    (void)backend;
    if (is_skipped(args->skip)) return;
    const int64_t values = args->pattern.entries * args->shape.height * args->shape.width;
    if (args->matrix.layout == KRILL_BY_ROWS)
        krill_cpu_share(count, krill_cpu_pieces_for(count + values / 8), relax_piece, args);
    else
        krill_cpu_run(count, relax_piece, args);
}

KRILL_CPU_KERNEL(relax_and_leave,
                 if (!is_skipped(args->step.skip))
                     krill_cpu_reduce(count, relax_and_leave_piece, args, &args->outcome))

KRILL_CPU_SUM(leave_offdiag)
KRILL_CPU_EACH(advance_lanczos)

const krill_relax_kernels KRILL_TYPED(relax) = {.enter_cycle = enter_cycle,
                                                .relax = relax,
                                                .relax_and_leave = relax_and_leave,
                                                .leave_offdiag = leave_offdiag,
                                                .advance_lanczos = advance_lanczos};
