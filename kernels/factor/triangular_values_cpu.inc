/* Substitution in a run of rows. All arrays stream in one direction, and a row ends with the entry
 * nearest the diagonal, whose operand is the last to be ready. The two forms give the same bits. */
#include "kernels/factor/triangular.h"
#include "kernels/runtime/cpu/tasks.h"
#include "kernels/runtime/scalar.inc"

/* The first of a row's entries in the order of the sweep, which may also be the end of the last. */
KRILL_BODY int64_t sweep_start(const krill_sweep_args *args, int64_t row, int64_t step) {
    const int64_t *row_start = args->pattern.row_start.data;
    return step > 0 ? row_start[row] : row_start[row + 1] - 1;
}

KRILL_BODY scalar less_term(const krill_sweep_args *args, scalar rest, int64_t k) {
    const scalar operand = ((const scalar *)args->x)[narrow_column(&args->pattern, k)];
    return minus(rest, times(((const scalar *)args->values)[k], operand));
}

KRILL_BODY scalar settle(const krill_sweep_args *args, int64_t row, scalar rest) {
    const scalar *inverses = args->inverse_diagonal;
    return ((scalar *)args->x)[row] = inverses ? times(inverses[row], rest) : rest;
}

/* Where rows are alike, the limit is the wait for the row before, so that stays in a register. */
KRILL_BODY void sweep_even_rows(const krill_sweep_args *args, int64_t row, int64_t stop,
                                int64_t step) {
    const scalar *values = args->values;
    const scalar *x = args->x;
    scalar before = zero();
    int64_t row_before = -1;
    for (int64_t k = sweep_start(args, row, step); row != stop; row_before = row, row += step) {
        const int64_t end = sweep_start(args, row + step, step);
        scalar rest = ((const scalar *)args->b)[row];
        if (k != end) {
            for (; k + step != end; k += step) rest = less_term(args, rest, k);
            const int64_t column = narrow_column(&args->pattern, k);
            rest =
                minus(rest, times(values[k],
                                  __builtin_expect(column == row_before, 1) ? before : x[column]));
            k = end;
        }
        before = settle(args, row, rest);
    }
}

/* Where they differ, the limit is mispredicting their ends. So each runs on into the next, for a
 * fixed number of entries, and then picks the partial result that is its own. Returns the row at
 * which the entries before `stop` would run out. */
KRILL_BODY int64_t sweep_uneven_rows(const krill_sweep_args *args, int64_t row, int64_t stop,
                                     int64_t step) {
    enum { REACH = 9 };
    const int64_t last = sweep_start(args, stop, step);
    int64_t k = sweep_start(args, row, step);
    for (; (last - k) * step >= REACH; row += step) {
        const int64_t end = sweep_start(args, row + step, step);
        scalar rests[REACH + 1];
        scalar rest = rests[0] = ((const scalar *)args->b)[row];
#pragma GCC unroll 16
        for (int64_t j = 0; j < REACH; j++)
            rests[j + 1] = rest = less_term(args, rest, k + j * step);
        if ((end - k) * step <= REACH)
            rest = rests[(end - k) * step];
        else
            for (k += REACH * step; k != end; k += step) rest = less_term(args, rest, k);
        settle(args, row, rest);
        k = end;
    }
    return row;
}

typedef struct sweep_job {
    krill_sweep_args args;
    bool is_uneven;
} sweep_job;

KRILL_BODY void sweep_rows(const sweep_job *job, int64_t row, int64_t stop, int64_t step) {
    const krill_sweep_args args = job->args;
    if (job->is_uneven) row = sweep_uneven_rows(&args, row, stop, step);
    sweep_even_rows(&args, row, stop, step);
}

static void sweep_piece(const void *shared, krill_piece *piece) {
    const sweep_job *job = shared;
    const int64_t last = job->args.pattern.rows - 1;
    if (job->args.is_upper)
        sweep_rows(job, last - piece->begin, last - piece->end, -1);
    else
        sweep_rows(job, piece->begin, piece->end, 1);
}

KRILL_CPU_KERNEL(sweep, if (!is_skipped(args->skip)) krill_cpu_run_tasks(
                            count, &args->tasks, sweep_piece,
                            &(sweep_job){*args, krill_cpu_has_uneven_rows(&args->pattern)}))

const krill_triangular_values_kernels KRILL_TYPED(triangular_values) = {.sweep = sweep};
