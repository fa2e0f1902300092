/* Every call of the solver and of files, on T. */
#include "expect.h"

#include <string.h>

static const double ones[] = {1, 1, 1}, twos[] = {2, 2, 2}, minus[] = {-1, -1, -1};

static bool solves(krill_solver *solver) {
    double x[3] = {0};
    krill_report report;
    CALL(krill_solver_solve(solver, ALL(b), ALL(x), &report));
    return report.converged && ARE(x, 1, 2, 3);
}

static void set_up(krill_solver *solver, const char *options) {
    CALL(krill_solver_setup(solver, 3, 3, ALL(starts), ALL(columns), ALL(values), options));
}

static void life_cycle(krill_solver *solver) {
    EXPECT(!krill_solver_ready(solver));
    set_up(solver, "precond=jacobi");
    CALL(krill_solver_update(solver, ALL(values), "reuse=keep"));
    CALL(krill_solver_configure(solver, "rtol=1e-10"));
    EXPECT(solves(solver));

    double history[32];
    int64_t count = 0;
    CALL(krill_solver_history(solver, ALL(history), &count));
    EXPECT(count > 1 && history[0] == 1);

    double x[3] = {0};
    krill_report report;
    CALL(krill_solver_solve_transposed(solver, KRILL_ADJOINT, ALL(b), ALL(x), &report));
    EXPECT(ARE(x, 1, 2, 3) && strcmp(krill_reason_name(report.reason), "converged") == 0);

    double y[3];
    CALL(krill_solver_multiply(solver, ALL(x), ALL(y)));
    EXPECT(ARE(y, 0, 0, 4));
    CALL(krill_solver_precondition(solver, ALL(b), ALL(y)));
    EXPECT(ARE(y, 0, 0, 2));

    double sides[2][3] = {{0, 0, 4}, {4, 0, 0}}, many[2][3] = {{0}};
    CALL(krill_solver_solve_many(solver, 2, (krill_array){sides, KRILL_REAL64, 2, {3, 2}, {8, 24}},
                                 (krill_array){many, KRILL_REAL64, 2, {3, 2}, {8, 24}}, NULL));
    EXPECT(ARE(many[1], 3, 2, 1));

    CALL(krill_solve(3, ALL(starts), ALL(columns), ALL(values), ALL(b), ALL(y), NULL, NULL));
    EXPECT(ARE(y, 1, 2, 3));
    CALL(krill_solver_write(solver, "system", ALL(b), ALL(x)));
}

static void storage_forms(krill_solver *solver) {
    CALL(krill_solver_setup_coo(solver, 3, 7, ALL(rows), ALL(columns), ALL(values), NULL));
    EXPECT(solves(solver));
    CALL(krill_solver_setup_bsr(solver, 3, 1, KRILL_ROW_MAJOR, ALL(starts), ALL(columns),
                                ALL(values), NULL));
    EXPECT(solves(solver));

    const int32_t counts[] = {2, 3, 2}, places[] = {0, 1, 0, 0, 1, 2, 1, 2, 0};
    const double table[] = {2, -1, 0, -1, 2, -1, -1, 2, 0};
    CALL(krill_solver_setup_padded(solver, 3, 3, KRILL_ROW_MAJOR, ALL(counts), ALL(places),
                                   ALL(table), NULL));
    EXPECT(solves(solver));

    const int32_t owner[] = {0, 1}, neighbour[] = {1, 2};
    CALL(krill_solver_setup_faces(solver, 3, 2, ALL(owner), ALL(neighbour), ALL(twos), ALL(minus),
                                  krill_no_array(), NULL));
    EXPECT(solves(solver));

    const krill_outer_faces *const no_outer = NULL;
    CALL(krill_solver_setup_ldu(solver, 3, 2, 1, KRILL_ROW_MAJOR, ALL(owner), ALL(neighbour),
                                ALL(twos), ALL(minus), krill_no_array(), no_outer, NULL));
    EXPECT(solves(solver));

    const int32_t upper_starts[] = {0, 1, 2, 2};
    const krill_block_rows upper = {ALL(upper_starts), ALL(neighbour), ALL(minus)};
    CALL(
        krill_solver_setup_split_bsr(solver, 3, 1, KRILL_ROW_MAJOR, ALL(twos), &upper, NULL, NULL));
    EXPECT(solves(solver));

    const krill_array parts[] = {ALL(twos), ALL(ones), ALL(ones), ALL(ones), ALL(ones)};
    CALL(krill_solver_setup_stencil(solver, 3, 1, 1, KRILL_NEIGHBOURS_ON_RIGHT, 5, parts, NULL));
    CALL(krill_solver_update_parts(solver, 5, parts, NULL));
    EXPECT(solves(solver));
}

static void special_vectors(krill_solver *solver) {
    const double places[] = {0, 0, 1, 0, 2, 0};
    set_up(solver, "precond=amg");
    CALL(krill_solver_set_near_null_space(solver, 3, 1, ALL(ones)));
    EXPECT(solves(solver));
    EXPECT(krill_solver_set_coordinates(solver, 2, 3, ALL(places)) != KRILL_SUCCESS);
    CALL(krill_solver_set_coordinates(solver, 2, 0, krill_no_array()));
    const int32_t node[] = {0, 0, 1}, direction[] = {0, 1, 0};
    CALL(krill_solver_set_nodes(solver, 3, ALL(node), ALL(direction)));
    EXPECT(solves(solver));
    CALL(krill_solver_set_nodes(solver, 0, krill_no_array(), krill_no_array()));

    const double singular[] = {1, -1, -1, 2, -1, -1, 1}, side[] = {0, 1, 2};
    double x[3] = {0};
    CALL(krill_solver_update(solver, ALL(singular), "precond=jacobi"));
    CALL(krill_solver_set_null_space(solver, 1, ALL(ones)));
    CALL(krill_solver_solve(solver, ALL(side), ALL(x), NULL));
    EXPECT(ARE(x, -1, 0, 1));
}

static void fields(krill_solver *solver) {
    const int32_t field[] = {1, 1, 2}, sizes[] = {2, 1}, start[] = {0, 1};
    CALL(krill_solver_set_fields(solver, 3, ALL(field)));
    set_up(solver, "split=schur field1_precond=jacobi");
    EXPECT(solves(solver));
    CALL(krill_solver_set_field_sizes(solver, 2, ALL(sizes)));
    CALL(krill_solver_set_schur(solver, 1, ALL(start), ALL(start), ALL(ones)));
    EXPECT(solves(solver));
    CALL(krill_solver_set_schur(solver, 0, krill_no_array(), krill_no_array(), krill_no_array()));
}

/* Each callback counts its calls in `user`. */
static krill_linear_map product, halve;
static krill_monitor monitor;
static krill_logger logger;
static krill_halo_exchange exchange;
static krill_global_sum sum;
static krill_file_monitor progress;

static int32_t count_call(void *user) {
    ++*(int *)user;
    return 0;
}

static int32_t product(void *user, int64_t n, const void *x, void *y) {
    const double *in = x;
    for (int64_t i = 0; i < n; i++)
        ((double *)y)[i] = 2 * in[i] - (i > 0 ? in[i - 1] : 0) - (i < n - 1 ? in[i + 1] : 0);
    return count_call(user);
}

static int32_t halve(void *user, int64_t n, const void *x, void *y) {
    for (int64_t i = 0; i < n; i++) ((double *)y)[i] = ((const double *)x)[i] / 2;
    return count_call(user);
}

static int32_t monitor(void *user, int64_t iteration, double residual) {
    return iteration < 0 || residual < 0 || count_call(user);
}

static void logger(void *user, const char *line) {
    if (*line) count_call(user);
}

/* The one ghost is a copy of the first unknown. */
static int32_t exchange(void *user, int64_t n, void *x) {
    ((double *)x)[n - 1] = *(double *)x;
    return count_call(user);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a sum over one rank changes nothing */
static int32_t sum(void *user, int32_t count, double *terms) {
    return count < 0 || !terms || count_call(user);
}

static int32_t progress(void *user, int64_t done, int64_t total) {
    return done > total || count_call(user);
}

static void hooks(krill_solver *solver) {
    static int calls[5];
    CALL(krill_solver_set_stream(solver, NULL));
    CALL(krill_solver_set_monitor(solver, monitor, &calls[0]));
    CALL(krill_solver_set_logger(solver, logger, &calls[1]));
    CALL(krill_solver_set_preconditioner(solver, halve, KRILL_HOST_MEMORY, &calls[2]));
    CALL(krill_solver_setup_operator(solver, 3, KRILL_REAL64, product, KRILL_HOST_MEMORY, &calls[3],
                                     "log=summary"));
    EXPECT(solves(solver) && calls[0] && calls[1] && calls[2] && calls[3]);

    CALL(krill_solver_set_exchange(solver, 0, 1, 1, exchange, KRILL_HOST_MEMORY, sum, &calls[4]));
    set_up(solver, NULL);
    EXPECT(solves(solver) && calls[4]);
    EXPECT(krill_solver_decline(solver, 0, KRILL_ERROR_SIZE, "no") == KRILL_ERROR_SIZE);
}

static void files(void) {
    int32_t first[7], second[7];
    double numbers[7];
    krill_file *file = NULL;
    CALL(krill_file_write_csr("t.mtx.gz", 3, 3, 0, ALL(starts), ALL(columns), ALL(values)));
    CALL(krill_file_open(&file, "t.mtx.gz"));
    EXPECT(krill_file_rows(file) == 3 && krill_file_cols(file) == 3);
    EXPECT(krill_file_entries(file) == 7 && krill_file_type(file) == KRILL_REAL64);
    EXPECT(!krill_file_vectors(file, KRILL_FILE_RHS));
    CALL(krill_file_get_csr(file, 1, ALL(first), ALL(second), ALL(numbers)));
    EXPECT(first[3] == 8 && second[6] == 3 && ARE(numbers, 2, -1, -1));
    CALL(krill_file_get_coo(file, 0, ALL(first), ALL(second), ALL(numbers)));
    EXPECT(memcmp(first, rows, sizeof rows) == 0);
    CALL(krill_file_close(&file));

    int calls = 0;
    CALL(krill_file_write_dense("b.mtx", 3, 1, ALL(b)));
    CALL(krill_file_open_monitored(&file, "b.mtx", progress, &calls));
    CALL(krill_file_get_dense(file, ALL(numbers)));
    EXPECT(ARE(numbers, 0, 0, 4));
    CALL(krill_file_close(&file));

    CALL(krill_file_open_table(&file, "b.mtx"));
    EXPECT(krill_file_rows(file) == 3);
    CALL(krill_file_close(&file));
}

int main(void) {
    void (*const parts[])(krill_solver *) = {life_cycle, storage_forms, special_vectors, fields,
                                             hooks};
    for (size_t p = 0; p < sizeof parts / sizeof *parts; p++) {
        krill_solver *solver = NULL;
        CALL(krill_solver_create(&solver));
        CALL(krill_solver_set_base(solver, 0));
        parts[p](solver);
        CALL(krill_solver_destroy(&solver));
    }
    files();
    return 0;
}
