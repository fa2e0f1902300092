/* Each piece takes the whole rows that end in an equal stretch of the walk through the matrix. */

/* `wide` is a constant at each call, so the inner loop is compiled for each width. */
KRILL_BODY void csrmv_rows(const krill_csrmv_args *args, int64_t row, int64_t last, int32_t wide) {
    const krill_indices columns = {args->pattern.columns.data, wide, args->pattern.columns.base};
    const scalar *values = args->values;
    const scalar *x = args->x;
    scalar *y = args->y;
    const scalar alpha = value_of(args->alpha);
    const scalar beta = value_of(args->beta);
    for (; row < last; row++) {
        const int64_t begin = index_at(args->pattern.row_start, row);
        const int64_t end = index_at(args->pattern.row_start, row + 1);
        if (args->extended) {
            extended_sum sum = extended_zero();
            for (int64_t k = begin; k < end; k++)
                extended_add_product(&sum, widen(values[k]), widen(x[index_at(columns, k)]));
            y[row] = extended_axpby(alpha, sum, beta, &y[row]);
        } else {
            scalar sum = zero();
            for (int64_t k = begin; k < end; k++)
                sum = plus(sum, times(values[k], x[index_at(columns, k)]));
            y[row] = plain_axpby(alpha, sum, beta, &y[row]);
        }
    }
}

static void csrmv_piece(const void *shared, krill_piece *piece) {
    const krill_csrmv_args args = *(const krill_csrmv_args *)shared;
    const int64_t first = rows_ended(&args.pattern, piece->begin);
    const int64_t last = rows_ended(&args.pattern, piece->end);
    if (args.pattern.columns.wide)
        csrmv_rows(&args, first, last, 1);
    else
        csrmv_rows(&args, first, last, 0);
}

static size_t csrmv_scratch_bytes(int64_t rows, int64_t entries) {
    (void)rows, (void)entries;
    return 0;
}

static void csrmv(krill_backend *backend, int64_t count, const krill_csrmv_args *args) {
    (void)backend;
    if (args->skip && *args->skip) return;
    krill_cpu_run(count + args->pattern.entries, csrmv_piece, args);
}

static const krill_csrmv_kernels csrmv_kernels = {.scratch_bytes = csrmv_scratch_bytes,
                                                  .csrmv = csrmv};
