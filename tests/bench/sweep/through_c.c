/* The calls through the C interface. */
#include "tests/bench/sweep/sweep.h"

static const subject *on;
static const char *options;
static krill_context *context;
static krill_prepared *prepared;
static krill_trisolver *trisolver;
static krill_solver *solver;
static krill_matrix a;
static krill_array x, y, z, values, zero, two, real_z, parts[MOST_PARTS];
static int64_t n;

static void open_c(const subject *given, const char *context_options, const char *solver_options) {
    static const float singles[] = {2, 0, 0};
    static const double doubles[] = {2, 0, 0};
    on = given, options = solver_options, n = on->shape.n, a = matrix_of(on);
    x = on->arrays[X_ARRAY], y = on->arrays[Y_ARRAY], z = on->arrays[Z_ARRAY],
    values = on->arrays[VALUES];
    const bool is_single = x.type == KRILL_REAL32 || x.type == KRILL_COMPLEX64;
    two = krill_array_of(is_single ? (const void *)singles : doubles, x.type, 1);
    zero = krill_array_of(doubles + 1, x.type, 1);
    real_z = krill_array_of(z.data, is_single ? KRILL_REAL32 : KRILL_REAL64, 1);
    const int64_t *start = on->shape.part_start;
    for (int64_t p = 0; p < on->shape.parts; p++)
        parts[p] = krill_array_of((char *)values.data + start[p] * krill_type_size(x.type), x.type,
                                  start[p + 1] - start[p]);
    check(krill_context_create(&context, context_options));
}

static void close_c(void) {
    krill_solver_destroy(&solver);
    krill_trisolver_destroy(&trisolver);
    krill_prepared_destroy(&prepared);
    krill_context_destroy(&context);
}

static void wait_c(void) {
    check(krill_synchronize(context));
}

static krill_status set_up(void) {
    const form_shape *shape = &on->shape;
    const krill_array first = on->arrays[FIRST_INDICES], second = on->arrays[SECOND_INDICES];
    const int32_t block = (int32_t)shape->block;
    if (!solver) check(krill_solver_create(&solver));
    switch (shape->kind) {
    case AS_COORDINATES:
        return krill_solver_setup_coo(solver, n, shape->count, first, second, values, options);
    case AS_BLOCKS:
        return krill_solver_setup_bsr(solver, n / block, block, KRILL_COLUMN_MAJOR, first, second,
                                      values, options);
    case AS_SPLIT_BLOCKS:
        return krill_solver_setup_split_bsr(solver, n / block, block, KRILL_COLUMN_MAJOR, parts[0],
                                            &(krill_block_rows){first, second, parts[1]}, NULL,
                                            options);
    case AS_PADDED_ROWS:
        return krill_solver_setup_padded(solver, n, shape->count, KRILL_ROW_MAJOR, first, second,
                                         values, options);
    case AS_FACES:
        return krill_solver_setup_faces(solver, n, shape->count, first, second, parts[0], parts[1],
                                        krill_no_array(), options);
    case AS_STENCIL:
        return krill_solver_setup_stencil(solver, shape->box[0], shape->box[1], shape->box[2], 0,
                                          MOST_PARTS, parts, options);
    default:
        return krill_solver_setup(solver, n, n, first, second, values, options);
    }
}

static krill_array as_columns(krill_array flat) {
    return (krill_array){flat.data, flat.type, 2, {n, WIDTH}, {flat.stride[0], n * flat.stride[0]}};
}

static int64_t solve(int32_t what) {
    krill_report reports[WIDTH];
    const krill_status status =
        what == DO_SOLVE ? krill_solver_solve(solver, x, z, reports)
        : what == DO_SOLVE_MANY
            ? krill_solver_solve_many(solver, WIDTH, as_columns(x), as_columns(z), reports)
            : krill_solver_solve_transposed(solver, KRILL_TRANSPOSE, x, z, reports);
    if (status != KRILL_NOT_CONVERGED) check(status);
    return reports[0].iterations;
}

static krill_status make_matrix(int32_t what) {
    static const int32_t formats[] = {KRILL_CSR, KRILL_CSC, KRILL_COO, KRILL_BSR};
    krill_matrix made =
        new_matrix_of(on, what <= DO_CONVERT_TO_BSR ? formats[what - DO_CONVERT_TO_CSR] : a.format);
    const krill_matrix dense = krill_dense_matrix(WIDTH, n, KRILL_COLUMN_MAJOR, WIDTH, x);
    const krill_array none = krill_no_array();
    switch (what) {
    case DO_SORT:
        return a.format == KRILL_COO ? krill_coosort(context, KRILL_ROW_MAJOR, &made, none, none)
                                     : krill_sort_columns(context, &made, none, none);
    case DO_SUM_DUPLICATES:
        return krill_sum_duplicates(context, &made, &made.entries, none);
    case DO_SQUARE:
        check(krill_sparse_product_count(context, &a, &a, &made));
        return krill_sparse_product(context, &a, &a, &made);
    case DO_MASKED_PRODUCT:
        made.row = a.row, made.column = a.column;
        return krill_masked_product(context, &dense, &dense, &a, KRILL_MASK_STRUCTURAL, &made);
    default:
        return krill_convert(context, &a, &made);
    }
}

static krill_status multiply_columns(void) {
    const krill_matrix b = krill_dense_matrix(n, WIDTH, KRILL_COLUMN_MAJOR, n, x);
    const krill_matrix c = krill_dense_matrix(n, WIDTH, KRILL_COLUMN_MAJOR, n, z);
    return krill_mm(context, KRILL_AS_IS, two, &a, &b, zero, &c);
}

static krill_status call(int32_t what) {
    /* clang-format off */
    switch (what) {
    case DO_NOTHING: return KRILL_SUCCESS;
    case DO_FILL: return krill_fill(context, n, two, z);
    case DO_SCALE: return krill_scale(context, n, two, x, z);
    case DO_AXPY: return krill_axpy(context, n, two, x, y, z);
    case DO_AXPBY: return krill_axpby(context, n, two, x, two, y, z);
    case DO_ELEMENTWISE: return krill_elementwise(context, KRILL_MULTIPLY, n, x, y, z);
    case DO_DOT: return krill_dot(context, KRILL_CONJUGATE, n, x, y, z);
    case DO_SUM: return krill_sum(context, n, x, z);
    case DO_NORM_1: return krill_norm(context, KRILL_NORM_1, n, x, real_z);
    case DO_NORM_2: return krill_norm(context, KRILL_NORM_2, n, x, real_z);
    case DO_NORM_MAX: return krill_norm(context, KRILL_NORM_MAX, n, x, real_z);
    case DO_GATHER: return krill_gather(context, n, on->arrays[PERMUTATION], 1, n, x, z);
    case DO_SCATTER: return krill_scatter(context, n, on->arrays[PERMUTATION], 1, n, x, z);
    case DO_SCAN: return krill_scan(context, KRILL_INCLUSIVE, n, x, z);
    case DO_VALIDATE: return krill_validate(context, &a);
    case DO_DIAGONAL: return krill_diagonal(context, &a, z);
    case DO_INVERSE_DIAGONAL: return krill_inverse_diagonal(context, &a, z);
    case DO_MV: return krill_mv(context, KRILL_AS_IS, two, &a, x, zero, z);
    case DO_TRANSPOSED_MV: return krill_mv(context, KRILL_TRANSPOSE, two, &a, x, zero, z);
    case DO_EXTENDED_MV: return krill_mv(context, KRILL_EXTENDED, two, &a, x, zero, z);
    case DO_SORTED_MV: return krill_mv(context, KRILL_SORTED, two, &a, x, zero, z);
    case DO_MM: return multiply_columns();
    case DO_PREPARE:
        krill_prepared_destroy(&prepared);
        return krill_prepared_setup(context, KRILL_AS_IS, &a, &prepared);
    case DO_PREPARED_UPDATE: return krill_prepared_update(prepared, values);
    case DO_PREPARED_MV: return krill_prepared_mv(prepared, two, x, zero, z);
    case DO_ANALYSE:
        krill_trisolver_destroy(&trisolver);
        return krill_trisolver_setup(context, KRILL_AS_IS, KRILL_LOWER_TRIANGLE, &a, &trisolver);
    case DO_TRISOLVER_UPDATE: return krill_trisolver_update(trisolver, values);
    case DO_TRISOLVE: return krill_trisolver_solve(trisolver, x, z);
    case DO_SETUP: return set_up();
    case DO_UPDATE: return krill_solver_update_parts(solver, (int32_t)on->shape.parts, parts, NULL);
    case DO_MULTIPLY: return krill_solver_multiply(solver, x, z);
    case DO_PRECONDITION: return krill_solver_precondition(solver, x, z);
    default: return make_matrix(what);
    }
    /* clang-format on */
}

static int64_t perform_c(int32_t what) {
    if (what >= DO_SOLVE) return solve(what);
    check(call(what));
    return 1;
}

const caller *const through_c = &(const caller){NULL, open_c, perform_c, wait_c, close_c};
