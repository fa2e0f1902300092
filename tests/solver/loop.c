/* The time loop: what an update keeps, warm starts, and what the steps cost in memory and traffic.
 */
#include "src/runtime/context.h"
#include "tests/support/trial.h"

#include <math.h>

#ifdef __GLIBC__
#include <malloc.h>
#if __GLIBC_PREREQ(2, 33)
#define HAVE_MALLINFO2
#endif
#endif

static const char *const reuses[] = {"reuse=keep", "reuse=auto", "reuse=refresh", "reuse=rebuild"};

static void every_reuse_solves_the_new_matrix(const setting *s) {
    for (int k = 0; k < COUNT(reuses); k++) {
        describe_step(reuses[k]);
        trial *t = set_up(s, small_symmetric(), reuses[k]);
        EXPECT(finds(t, one_two_three, NULL));
        EXPECT_SUCCESS(try_update(t, tridiagonal(3, -1, 4, -1), NULL));
        EXPECT(solve(t, VECTOR(2, 4, 10), NULL) == KRILL_REASON_CONVERGED);
        EXPECT(x_is_near(t, one_two_three, 4));
    }
}

static bool has_jacobi_of(trial *t, const matrix *a) {
    return distance(3, applied(t, krill_solver_precondition, one_two_three),
                    divided_by_diagonal(a, one_two_three)) == 0;
}

static void only_keep_leaves_jacobi_as_it_was(const setting *s) {
    const matrix *before = dense(3, VECTOR(4, 0, 0, 0, 2, 0, 0, 0, 1));
    const matrix *after = dense(3, VECTOR(2, 0, 0, 0, 8, 0, 0, 0, 16));
    for (int k = 0; k < COUNT(reuses); k++) {
        describe_step(reuses[k]);
        trial *t = set_up(s, before, "precond=jacobi");
        EXPECT_SUCCESS(try_update(t, after, reuses[k]));
        EXPECT(has_jacobi_of(t, k == 0 ? before : after));
        EXPECT(finds(t, one_two_three, NULL) && (t->report.iterations == 1) == (k != 0));
        EXPECT_SUCCESS(try_update(t, after, "reuse=refresh"));
        EXPECT(has_jacobi_of(t, after));
    }
}

static void keep_builds_a_preconditioner_that_is_not_there_yet(const setting *s) {
    trial *t = set_up(s, small_symmetric(), "precond=none reuse=keep");
    EXPECT_SUCCESS(try_update(t, tridiagonal(3, -1, 4, -1), "precond=jacobi"));
    EXPECT(has_jacobi_of(t, t->a));
}

static void last_solution_is_a_good_start(const setting *s) {
    matrix *a = laplacian(star_grid_pattern(tap_small() ? 30 : 500), 1);
    const number *b = vector_for(s, a->n, 0);
    trial *t = set_up(s, a, NULL);
    EXPECT(solve(t, b, NULL) == KRILL_REASON_CONVERGED);
    const int64_t cold = t->report.iterations;
    const krill_array solution = t->x;
    EXPECT(solve(t, b, load(solution)) == KRILL_REASON_CONVERGED);
    EXPECT(t->report.iterations == 0 && same_bits(t->x, solution));

    a->entries[0].value += 0x1p-8L;
    EXPECT_SUCCESS(try_update(t, a, NULL));
    EXPECT(solve(t, b, load(solution)) == KRILL_REASON_CONVERGED);
    EXPECT(t->report.iterations > 0 && t->report.iterations < cold);
}

/* Zero where it cannot be told, or a GPU's runtime has a part in it. */
static size_t heap_in_use(void) {
#ifdef HAVE_MALLINFO2
    if (!has_gpu()) {
        const struct mallinfo2 heap = mallinfo2();
        return heap.uordblks + heap.hblkhd;
    }
#endif
    return 0;
}

/* The loop itself allocates nothing. After the first step, every third has three failures. */
static void check_steps(const setting *s, symmetry kind, const char *options, int steps) {
    describe_step(options);
    const matrix *pattern = star_grid_pattern(tap_small() ? 24 : 60);
    const int64_t n = pattern->n;
    matrix *a = filled(s, pattern, kind), *other = with_values(a, is_complex(s->type), kind, 1);
    trial *t = set_up_coo(s, a, options);
    const krill_array values[] = {coo_arrays(s, other).values, coo_arrays(s, a).values};
    other->entries[9].value = NAN;
    const krill_array bad_values = coo_arrays(s, other).values;
    const krill_array b = store(s->b_place, s->type, n, vector_for(s, n, 0));
    const krill_array bad_b = store(s->b_place, s->type, n, constant_vector(n, NAN));
    const krill_array x = copied_to(s->x_place, b);
    int64_t peak = 0;
    size_t heap = 0;
    for (int step = 0; step < steps; step++) {
        bool right = krill_solver_update(t->solver, values[step % 2], NULL) == KRILL_SUCCESS;
        if (step % 3 == 1)
            right = right &&
                    krill_solver_update(t->solver, bad_values, NULL) == KRILL_ERROR_VALUE &&
                    krill_solver_solve(t->solver, bad_b, x, NULL) == KRILL_NOT_CONVERGED &&
                    krill_solver_configure(t->solver, "maxit=1") == KRILL_SUCCESS &&
                    krill_solver_solve(t->solver, b, x, NULL) == KRILL_NOT_CONVERGED &&
                    krill_solver_configure(t->solver, "maxit=10000") == KRILL_SUCCESS;
        right = right && krill_solver_solve(t->solver, b, x, &t->report) == KRILL_SUCCESS;
        if (step == 0) {
            peak = t->report.peak_bytes;
            heap = heap_in_use();
        }
        if (!EXPECT(right) || !EXPECT(t->report.peak_bytes == peak)) return;
    }
    EXPECT(heap_in_use() == heap);
    EXPECT(has_elements(t, a));
}

static void nothing_is_allocated_after_the_first_step(const setting *s) {
    check_steps(s, HERMITIAN, "reuse=rebuild recycle=0", tap_small() ? 2 : 12);
    check_steps(s, GENERAL, "norm=max dxtol=1 recycle=0", tap_small() ? 2 : 12);
}

static void ten_thousand_steps_leave_memory_as_it_was(const setting *s) {
    check_steps(s, HERMITIAN, "rtol=1e-4", tap_small() ? 4 : 10000);
}

static void hundreds_of_solvers_live_side_by_side(const setting *s) {
    const int count = tap_small() ? 4 : 300;
    trial **trials = SCRATCH(trial *, count);
    for (int k = 0; k < count; k++)
        trials[k] = set_up(s, tridiagonal(3 + k % 7, -1, 4 + k, -1 - k % 2), NULL);
    for (int k = count - 1; k >= 0; k--) EXPECT(converges(trials[k]));
    for (int k = 0; k < count; k += 2) krill_solver_destroy(&trials[k]->solver);
    for (int k = 1; k < count; k += 2) EXPECT(converges(trials[k]));
}

static void transfers_are_reported_only_if_arrays_cross(const setting *s) {
    trial *t = set_up(s, filled(s, chain_pattern(tap_small() ? 30 : 3000), HERMITIAN), NULL);
    const bool copies = on_gpu(s) ? !new_context("backend=gpu")->backend->reaches_host : has_gpu();
    for (int k = 3; k >= 0; k--) {
        setting placed = *s;
        placed.b_place = k % 2 ? HOST : DEVICE;
        placed.x_place = k / 2 ? HOST : DEVICE;
        const place home = on_gpu(s) ? DEVICE : HOST;
        const bool crosses = copies && (placed.b_place != home || placed.x_place != home);
        t->s = &placed;
        EXPECT(converges(t) && (t->report.transfer_seconds > 0) == crosses);
        t->s = s;
    }
}

/* On a GPU, early rows are checked and packed before the later ones have come. */
static void host_values_are_checked_in_every_piece(const setting *given) {
    setting s = *given;
    s.matrix_place = HOST;
    for (int is_shuffled = 0; is_shuffled < 2; is_shuffled++) {
        matrix *a = filled(&s, mesh_pattern(tap_small() ? 1700 : 60000), HERMITIAN);
        if (is_shuffled) shuffle_entries(a);
        trial *t = set_up(&s, filled(&s, a, HERMITIAN), "maxit=40");
        EXPECT_SUCCESS(try_update(t, a, NULL));
        EXPECT(converges(t) && ran(t, "cg", "jacobi"));
        const int64_t rows[] = {3, a->n / 2 - 20, a->n - 1};
        for (int k = 0; k < COUNT(rows); k++) {
            entry *e = a->entries;
            while (e->row != rows[k] || e->column == e->row) e++;
            const number value = e->value;
            e->value = NAN;
            EXPECT_ERROR(try_update(t, a, NULL), KRILL_ERROR_VALUE,
                         text("row %d ", (int)rows[k] + s.base));
            e->value = -value;
            EXPECT_SUCCESS(try_update(t, a, NULL));
            EXPECT(converges(t) && ran(t, "bicgstab", "jacobi"));
            e->value = value;
        }
    }
}

static bool multiplies_as(trial *t, const matrix *a) {
    const number *x = vector_for(t->s, a->n, 1), *y = multiply(a, x);
    return distance(a->n, applied(t, krill_solver_multiply, x), y) <=
           64 * epsilon_of(t->s->type) * norm(a->n, y);
}

/* The last row is refused once the others are packed, and the option once all are checked. */
static void refused_host_values_leave_the_old_ones(const setting *given) {
    setting s = *given;
    s.matrix_place = HOST;
    const int64_t n = tap_small() ? 3000 : 200000;
    for (int k = 0; k < 3; k++) {
        const matrix *pattern = k == 2 ? mesh_pattern(n) : chain_pattern(n);
        const symmetry kind = k == 0 ? HERMITIAN : GENERAL;
        const matrix *old = filled(&s, pattern, kind);
        trial *t = set_up(&s, old, "precond=jacobi");
        matrix *a = filled(&s, pattern, kind);
        for (int64_t e = 0; e < a->count; e++) a->entries[e].value *= 2;
        EXPECT_STATUS(try_update(t, a, "recycle=99"), KRILL_ERROR_OPTION);
        EXPECT(multiplies_as(t, old));
        const number last = a->entries[a->count - 1].value;
        a->entries[a->count - 1].value = NAN;
        EXPECT_STATUS(try_update(t, a, NULL), KRILL_ERROR_VALUE);
        EXPECT(multiplies_as(t, old));
        a->entries[a->count - 1].value = last;
        EXPECT_SUCCESS(try_update(t, a, NULL));
        EXPECT(multiplies_as(t, a));
    }
}

int main(void) {
    static const test tests[] = {
        TEST(host_values_are_checked_in_every_piece, DOUBLE_PRECISION),
        TEST(refused_host_values_leave_the_old_ones, DOUBLE_PRECISION),
        TEST(nothing_is_allocated_after_the_first_step, ALL_SETTINGS),
        TEST(every_reuse_solves_the_new_matrix, ALL_SETTINGS),
        TEST(only_keep_leaves_jacobi_as_it_was, ALL_SETTINGS),
        TEST(keep_builds_a_preconditioner_that_is_not_there_yet, ALL_SETTINGS),
        TEST(last_solution_is_a_good_start, ALL_SETTINGS),
        TEST(ten_thousand_steps_leave_memory_as_it_was, ONE_SETTING),
        TEST(hundreds_of_solvers_live_side_by_side, ONE_SETTING),
        TEST(transfers_are_reported_only_if_arrays_cross, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
