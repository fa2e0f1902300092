/* Substitution on one thread. All arrays stream in one direction, and a row ends with the entry
 * nearest the diagonal, whose operand is the last to be ready. */
KRILL_BODY void sweep_rows(const krill_sweep_args *args, int64_t rows, bool is_upper) {
    const int64_t *row_start = args->pattern.row_start.data;
    const int32_t *columns = args->pattern.columns.data;
    const scalar *values = args->values;
    const scalar *inverses = args->inverse_diagonal;
    const scalar *b = args->b;
    scalar *x = args->x;
    const int64_t step = is_upper ? -1 : 1;
    int64_t k = is_upper ? row_start[rows] - 1 : 0;
    for (int64_t row = is_upper ? rows - 1 : 0; row >= 0 && row < rows; row += step) {
        scalar rest = b[row];
        for (const int64_t end = is_upper ? row_start[row] - 1 : row_start[row + 1]; k != end;
             k += step)
            rest = minus(rest, times(values[k], x[columns[k]]));
        x[row] = inverses ? times(inverses[row], rest) : rest;
    }
}

static void sweep(krill_backend *backend, int64_t count, const krill_sweep_args *args) {
    (void)backend;
    if (args->skip && *args->skip) return;
    if (args->is_upper)
        sweep_rows(args, count, true);
    else
        sweep_rows(args, count, false);
}

static const krill_triangular_value_kernels triangular_value_kernels = {.sweep = sweep};
