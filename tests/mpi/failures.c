/* A fault on one rank, mostly the last, must end the call alike on all, and leave them in step. */
#include "solvers/system/system.h"
#include "tests/mpi/share.h"

#include <errno.h>
#include <math.h>

enum { ROWS = 48 };

static const matrix *chain(void) {
    return tridiagonal(ROWS, -1, 2.5, -1);
}

static const char *from_last(const char *words) {
    return rank_count() > 1 ? text("rank %d: %s", rank_count() - 1, words) : words;
}

static krill_status solve_for_ones(share *h) {
    const number *ones = constant_vector(h->n, 1);
    return krill_solver_solve(h->t->solver, part_of(h, HOST, ones), part_of(h, HOST, ones),
                              &h->t->report);
}

/* The last entry is the last diagonal one, and the last rank has it. */
static matrix *chain_ending_in(number value) {
    matrix *a = copy_matrix(chain(), 0);
    a->entries[a->count - 1].value = value;
    return a;
}

static void bad_matrices_are_refused_everywhere(const setting *s) {
    const char *last_row = text("row %d", ROWS - 1 + s->base);
    for (int in = 0; in < WAYS; in++) {
        share *h = set_up_share(s, chain(), UNEVEN, (way)in, "precond=jacobi");
        matrix_arrays arrays = arrays_of_share(h, chain());
        number *columns = load(arrays.columns);
        if (is_last_rank()) columns[0] = ROWS + s->base;
        arrays.columns = store(HOST, s->column_type, arrays.columns.extent[0], columns);
        ALL_FAIL(set_up_from(h, arrays, ""), KRILL_ERROR_INDEX, from_last(""));

        ALL_FAIL(update_share(h, chain_ending_in(0), ""), KRILL_ERROR_VALUE, last_row);
        matrix *a = copy_matrix(chain(), 0);
        const int64_t row = rank_count() > 1 ? first_row(UNEVEN, ROWS, rank_count() - 1) : 1;
        for (entry *e = a->entries; e < a->entries + a->count; e++)
            if (e->row >= row && e->column < e->row) e->value = NAN;
        ALL_FAIL(update_share(h, a, ""), KRILL_ERROR_VALUE,
                 text("row %d has a value that is not finite (NaN or infinity) in column %d",
                      (int)row + s->base, (int)row - 1 + s->base));
        ALL(share_converges(h));
    }
}

static void bad_arguments_are_refused_everywhere(const setting *s) {
    const bool errs = is_last_rank();
    for (int in = ROWS_IN_COO; in < WAYS; in++) {
        share *h = set_up_share(s, chain(), EVEN, (way)in, "precond=ilu");
        krill_solver *solver = h->t->solver;
        const matrix_arrays arrays = arrays_of_share(h, chain());
        const krill_array x = part_of(h, HOST, constant_vector(ROWS, 1));
        krill_array b = part_of(h, HOST, constant_vector(ROWS, 1));
        b.extent[0] -= errs;
        ALL_FAIL(krill_solver_solve(solver, b, x, &h->t->report), KRILL_ERROR_LENGTH,
                 from_last("b"));
        ALL(h->t->report.reason == KRILL_REASON_ERROR &&
            mentions(h->t->report.message, from_last("b")));
        ALL_FAIL(krill_solver_multiply(solver, b, x), KRILL_ERROR_LENGTH, from_last("x"));
        ALL_FAIL(krill_solver_set_null_space(solver, 1, b), KRILL_ERROR_LENGTH, from_last(""));
        ALL_FAIL(krill_solver_solve_many(solver, 1 + errs, as_table(x, h->rows, 1),
                                         as_table(x, h->rows, 1), NULL),
                 KRILL_ERROR_LENGTH, from_last(""));
        ALL_FAIL(set_up_from(h, arrays, errs ? "colour=red" : ""), KRILL_ERROR_OPTION, "colour");
        ALL_FAIL(krill_solver_configure(solver, errs ? "rtol=fast" : ""), KRILL_ERROR_OPTION,
                 "rtol");
        ALL_FAIL(krill_solver_update_parts(solver, !errs, &arrays.values, ""), KRILL_ERROR_SIZE,
                 from_last("the number of arrays"));
        ALL_FAIL(errs ? krill_solver_decline(solver, 0, KRILL_ERROR_FILE, "no mesh")
                      : solve_for_ones(h),
                 KRILL_ERROR_FILE, from_last("no mesh"));
        ALL(share_converges(h));
    }
}

static void ranks_that_disagree_are_told(const setting *s) {
    if (rank_count() == 1) {
        skip_test("a single rank has nobody to disagree with");
        return;
    }
    const bool errs = is_last_rank();
    share *h = set_up_share(s, chain(), EVEN, ROWS_IN_COO, "guess=zero");
    krill_solver *solver = h->t->solver;
    matrix_arrays arrays = arrays_of_share(h, chain());
    ALL_FAIL(set_up_from(h, arrays, errs ? "method=gmres" : ""), KRILL_ERROR_OPTION,
             "method=gmres");
    ALL_FAIL(krill_solver_configure(solver, errs ? "maxit=5" : ""), KRILL_ERROR_OPTION, "maxit=5");
    ALL_SUCCEED(krill_solver_configure(solver, errs ? "debug=on" : ""));
    ALL_FAIL(krill_solver_set_communicator(solver, MPI_COMM_NULL), KRILL_ERROR_STATE,
             "MPI_COMM_NULL");
    number *rows = load(arrays.rows);
    if (errs) rows[0] = s->base;
    ALL_FAIL(set_up_from(h,
                         (matrix_arrays){store(HOST, s->row_type, arrays.rows.extent[0], rows),
                                         arrays.columns, arrays.values},
                         ""),
             KRILL_ERROR_INDEX, from_last(text("an entry is in row %d", s->base)));
    if (errs) arrays.values.type = KRILL_COMPLEX64;
    ALL_FAIL(set_up_from(h, arrays, ""), KRILL_ERROR_OPTION, "complex64 values");
    ALL(share_converges(h));
}

static void a_lack_of_convergence_is_shared(const setting *s) {
    for (int in = ROWS_IN_COO; in < WAYS; in++) {
        share *h = set_up_share(s, chain(), GAPPY, (way)in, "method=cg precond=jacobi maxit=2");
        ALL_FAIL(solve_for_ones(h), KRILL_NOT_CONVERGED, "max_iterations");
        number *b = constant_vector(ROWS, 1);
        b[ROWS - 1] = NAN;
        ALL(solve_share(h, b) == KRILL_REASON_NON_FINITE);
    }
}

/* Each strikes the last rank, part of the way through a solve. */
typedef struct saboteur {
    share *h;
    int calls_left;
} saboteur;

static bool strikes(saboteur *at) {
    return is_last_rank() && at->calls_left-- == 0;
}

static int32_t failing_identity(void *user, int64_t n, const void *x, void *y) {
    for (int64_t i = 0; i < n; i++) ((double *)y)[i] = ((const double *)x)[i];
    return strikes(user) ? 7 : 0;
}

static int32_t break_the_exchange(void *user, int64_t iteration, double residual) {
    saboteur *at = user;
    (void)iteration;
    (void)residual;
    if (strikes(at)) at->h->exchange_result = 9;
    return 0;
}

/* In BiCGStab the rank then leaves while the others wait for its halo. */
static int32_t break_the_device(void *user, int64_t n, const void *x, void *y) {
    saboteur *at = user;
    for (int64_t i = 0; i < n; i++) ((double *)y)[i] = ((const double *)x)[i];
    if (strikes(at)) at->h->t->solver->system->context->device.backend.failure = "a test";
    return 0;
}

static void failures_within_an_iteration_reach_every_rank(const setting *s) {
    static const char *const methods[] = {"method=cg", "method=bicgstab", "method=gmres",
                                          "method=minres"};
    for (int turn = 0; turn < 2 * COUNT(methods); turn++) {
        share *h = set_up_share(s, chain(), EVEN, turn % 2 ? OWN_EXCHANGE : ROWS_IN_CSR,
                                methods[turn / 2]);
        krill_solver *solver = h->t->solver;
        saboteur at = {h, 2};
        ALL_SUCCEED(
            krill_solver_set_preconditioner(solver, failing_identity, KRILL_HOST_MEMORY, &at));
        ALL_FAIL(solve_for_ones(h), KRILL_ERROR_CALLBACK,
                 from_last("the preconditioner callback returned 7"));
        at.calls_left = 2;
        ALL_SUCCEED(
            krill_solver_set_preconditioner(solver, break_the_device, KRILL_HOST_MEMORY, &at));
        ALL_FAIL(solve_for_ones(h), KRILL_ERROR_DEVICE, from_last("the GPU failed: a test"));
        ALL_SUCCEED(krill_solver_set_preconditioner(solver, NULL, KRILL_HOST_MEMORY, NULL));
        if (h->in == OWN_EXCHANGE && rank_count() > 1) {
            at.calls_left = 2;
            ALL_SUCCEED(krill_solver_configure(solver, "precond=jacobi"));
            ALL_SUCCEED(krill_solver_set_monitor(solver, break_the_exchange, &at));
            ALL_FAIL(solve_for_ones(h), KRILL_ERROR_CALLBACK,
                     from_last("the exchange callback returned 9"));
            h->exchange_result = 0;
        }
        ALL(share_converges(h));
        ALL_SUCCEED(krill_solver_set_monitor(solver, NULL, NULL));
    }
}

/* The linker sends the host back end's allocations here. Negative for no limit. */
static int64_t allocations_left = -1;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
int __real_posix_memalign(void **data, size_t alignment, size_t bytes);
int __wrap_posix_memalign(void **data, size_t alignment, size_t bytes);
int __wrap_posix_memalign(void **data, size_t alignment, size_t bytes) {
    if (allocations_left == 0) return ENOMEM;
    allocations_left -= allocations_left > 0;
    return __real_posix_memalign(data, alignment, bytes);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* At ever later points of a set-up, an update and a solve, until all three get through. */
static void memory_may_run_out_anywhere(const setting *s) {
    const matrix *a = laplacian(star_grid_pattern(tap_small() ? 300 : 1000), 4);
    const int64_t stride = (int64_t)rank_count() * (tap_small() ? 3 : 1);
    for (int in = ROWS_IN_COO; in < WAYS; in++) {
        share *h = new_share(s, a, UNEVEN, (way)in);
        const matrix_arrays arrays = arrays_of_share(h, a);
        const krill_array b = part_of(h, HOST, constant_vector(a->n, 1));
        krill_status status = KRILL_ERROR_MEMORY;
        int64_t allowed = 0;
        for (; status == KRILL_ERROR_MEMORY; allowed += stride + allowed / 16) {
            allocations_left = is_last_rank() ? allowed : -1;
            status = set_up_from(h, arrays, in == OWN_EXCHANGE ? "precond=ilu" : "precond=amg");
            if (status == KRILL_SUCCESS)
                status =
                    krill_solver_update(h->t->solver, arrays.values, "reuse=rebuild guess=zero");
            if (status == KRILL_SUCCESS) status = krill_solver_solve(h->t->solver, b, b, NULL);
            allocations_left = -1;
            if (status != KRILL_SUCCESS && !on_all_ranks(ALL_FAIL(status, KRILL_ERROR_MEMORY,
                                                                  from_last("out of host memory"))))
                return;
        }
        ALL(allowed > stride && share_converges(h));
    }
}

static void null_space_is_whole_after_a_shortage_on_one_rank(const setting *s) {
    share *h =
        set_up_share(s, laplacian(chain_pattern(ROWS), 0), EVEN, ROWS_IN_CSR, "precond=jacobi");
    allocations_left = is_last_rank() ? 0 : -1;
    const krill_status status = krill_solver_configure(h->t->solver, "nullspace=constant");
    allocations_left = -1;
    if (!on_gpu(s)) ALL_FAIL(status, KRILL_ERROR_MEMORY, from_last("out of host memory"));
    if (!on_all_ranks(ALL_SUCCEED(krill_solver_configure(h->t->solver, "nullspace=constant"))))
        return;
    ALL_SUCCEED(solve_for_ones(h));
    ALL(h->t->report.removed > 0.99);
}

int failure_tests(const test **tests) {
    static const test table[] = {
        TEST(bad_matrices_are_refused_everywhere, DOUBLE_PRECISION),
        TEST(bad_arguments_are_refused_everywhere, ONE_SETTING),
        TEST(ranks_that_disagree_are_told, ONE_SETTING),
        TEST(a_lack_of_convergence_is_shared, ONE_SETTING),
        TEST(failures_within_an_iteration_reach_every_rank, ONE_SETTING),
        TEST(memory_may_run_out_anywhere, ONE_SETTING),
        TEST(null_space_is_whole_after_a_shortage_on_one_rank, ONE_SETTING),
    };
    *tests = table;
    return COUNT(table);
}
