/* Multigrid in a time loop, its log, and what its results may not depend on. */
#include "tests/solver/multigrid.h"
#include "tests/support/threads.h"

#include "examples/model_problems.h"
#include "solvers/system/system.h"
#include "tests/support/capture.h"

#include <stdlib.h>
#include <string.h>

/* Each face's weight changes by up to half, and the diagonal follows. */
static matrix *drifted(const matrix *a, uint64_t seed) {
    matrix *next = copy_matrix(a, 0);
    const number *drift = hashed_vector(a->n, false, seed);
    number *gain = SCRATCH(number, a->n);
    EACH_ENTRY(e, next) {
        if (e->row == e->column) continue;
        const long double share = creall(drift[e->row] + drift[e->column]) / 4;
        gain[e->row] += share * cabsl(e->value);
        e->value *= 1 + share;
    }
    EACH_ENTRY(e, next) if (e->row == e->column) e->value += gain[e->row];
    return next;
}

static void every_reuse_solves_the_new_matrix(const setting *s) {
    static const char *const policies[] = {"auto", "keep", "refresh", "rebuild"};
    for (int k = 0; k < COUNT(policies); k++) {
        describe_step(policies[k]);
        trial *t = set_up(s, small_symmetric(), text("precond=amg reuse=%s", policies[k]));
        EXPECT(finds(t, one_two_three, NULL));
        EXPECT_SUCCESS(try_update(t, tridiagonal(3, -1, 4, -1), NULL));
        EXPECT(finds(t, one_two_three, NULL));
    }
}

static void a_refresh_is_as_good_as_a_rebuild(const setting *s) {
    const matrix *a = model(s, "diffusion7");
    const matrix *next = times(is_double(s) ? -1e60L : -1e12L, drifted(a, 1));
    trial *t = amg_for(s, a, "method=cg");
    EXPECT_SUCCESS(try_update(t, next, "reuse=refresh"));
    const int64_t refreshed = iterations_of(t);
    EXPECT_SUCCESS(try_update(t, next, "reuse=rebuild"));
    EXPECT(at_most(refreshed, iterations_of(t) + 2));
    if (tap_small()) return;
    trial *fresh = amg_for(s, next, "method=cg");
    EXPECT(iterations_of(fresh) == t->report.iterations && same_bits(fresh->x, t->x));
}

static void a_refresh_may_break_and_restore_symmetry(const setting *s) {
    trial *t = amg_for(s, model(s, "diffusion7"), "reuse=refresh");
    EXPECT_SUCCESS(try_update(t, model(s, "convection7"), NULL));
    EXPECT(solves_within(t, 8));
    if (tap_small()) return;
    EXPECT_SUCCESS(try_update(t, model(s, "diffusion7"), NULL));
    EXPECT(solves_within(t, 10) && ran(t, "cg", "amg"));
}

static void a_refresh_may_switch_a_penalty_on(const setting *s) {
    matrix *a = model(s, "diffusion7");
    trial *t = amg_for(s, a, "method=cg reuse=refresh");
    number *b = vector_for(s, a->n, 6);
    b[100] = 0;
    EACH_ENTRY(e, a) if (e->row == 100 && e->column == 100) e->value = 1e100;
    EXPECT_SUCCESS(try_update(t, a, NULL));
    EXPECT(solve(t, b, NULL) == KRILL_REASON_CONVERGED && at_most(t->report.iterations, 11));
}

static void keep_leaves_the_cycle_as_it_is(const setting *s) {
    const matrix *a = model(s, "diffusion7");
    trial *t = amg_for(s, a, "method=cg reuse=keep");
    const number *x = vector_for(s, a->n, 2), *before = applied(t, krill_solver_precondition, x);
    EXPECT_SUCCESS(try_update(t, drifted(a, 3), NULL));
    EXPECT(distance(a->n, applied(t, krill_solver_precondition, x), before) == 0);
    EXPECT(solves_within(t, 14));
}

/* The old aggregates do not suit the stretched grid, and only the counts can tell. */
static void auto_rebuilds_once_the_old_structure_fails(const setting *s) {
    if (tap_small()) {
        skip_test("it needs long solves");
        return;
    }
    trial *t = amg_for(s, real_model("diffusion7"), "method=cg");
    iterations_of(t);
    const matrix *stretched = real_model("stretched7");
    for (int step = 0; step < 6; step++) {
        EXPECT_SUCCESS(try_update(t, stretched, NULL));
        iterations_of(t);
    }
    EXPECT(at_most(t->report.iterations, iterations_of(amg_for(s, t->a, "method=cg")) + 1));
}

static struct {
    void *(*allocate)(krill_backend *backend, size_t bytes);
    int64_t calls;
} watched;

static void *count_allocation(krill_backend *backend, size_t bytes) {
    watched.calls++;
    return watched.allocate(backend, bytes);
}

static size_t bytes_kept(const krill_pool *pool) {
    size_t bytes = 0;
    for (size_t b = 0; b < pool->count; b++)
        if (pool->blocks[b].use == KRILL_BLOCK_KEPT) bytes += pool->blocks[b].bytes;
    return bytes;
}

/* The peak in the report is the set-up's and would hide this, so the test looks inside. Like any
 * update, the first may take scratch for the later ones. */
static void a_refresh_allocates_nothing(const setting *s) {
    const matrix *a = model(s, "diffusion7");
    trial *t = amg_for(s, a, "method=cg reuse=refresh");
    if (!t->solver->system) return;
    krill_context *context = t->solver->system->context;
    const size_t kept = bytes_kept(context->pool);
    watched.allocate = context->backend->runtime.allocate;
    context->backend->runtime.allocate = count_allocation;
    for (uint64_t step = 0; step < (tap_small() ? 2 : 3); step++) {
        watched.calls = 0;
        EXPECT_SUCCESS(try_update(t, drifted(a, step), NULL));
        iterations_of(t);
        EXPECT(bytes_kept(context->pool) == kept && (step == 0 || watched.calls == 0));
    }
}

static void check_time_loop(const setting *s, const matrix *a, int rounds) {
    static const char *const policies[] = {"reuse=rebuild", "reuse=refresh", "reuse=auto"};
    matrix *poisoned = copy_matrix(a, 0);
    poisoned->entries[3].value = NAN;
    const krill_array bad = csr_arrays(s, poisoned).values;
    const krill_array good[] = {csr_arrays(s, a).values, csr_arrays(s, drifted(a, 4)).values};
    const krill_array b = store(s->b_place, s->type, a->n, vector_for(s, a->n, 5));
    const krill_array no_b = store(s->b_place, s->type, a->n, constant_vector(a->n, NAN));
    const krill_array x = copied_to(s->x_place, b);
    trial *t = amg_for(s, a, "guess=zero");
    krill_report report = {0};
    int64_t settled = 0;
    bool fine = true;
    for (int round = 0; fine && round < rounds; round++) {
        if (round % 5 == 0)
            fine = EXPECT_STATUS(krill_solver_update(t->solver, bad, NULL), KRILL_ERROR_VALUE) &&
                   EXPECT_STATUS(krill_solver_solve(t->solver, no_b, x, NULL), KRILL_NOT_CONVERGED);
        fine =
            fine &&
            EXPECT_SUCCESS(krill_solver_update(t->solver, good[round % 2], policies[round % 3])) &&
            EXPECT_SUCCESS(krill_solver_solve(t->solver, b, x, &report));
        if (round <= rounds / 2) settled = report.peak_bytes;
    }
    EXPECT(settled > 0 && report.peak_bytes == settled);
}

static void memory_does_not_grow_over_rounds_that_partly_fail(const setting *s) {
    check_time_loop(s, tridiagonal(5, -1, 3, -1), tap_small() ? 12 : on_gpu(s) ? 1000 : 10000);
    if (!tap_small()) check_time_loop(s, matrix_of(problem_named("diffusion7", 9)), 60);
}

static void the_summary_has_the_levels_and_the_complexity(const setting *s) {
    const matrix *a = real_model("diffusion7");
    capture_begin();
    amg_for(s, a, "log=summary");
    const char *log = capture_end(), *at = strstr(log, "operator complexity");
    EXPECT(mentions(log, "level") && mentions(log, text("%d", (int)a->count)));
    const double complexity = at ? strtod(at + strcspn(at, "0123456789"), NULL) : 0;
    EXPECT(complexity > 1 && complexity < 2.5);
    if (tap_small()) return;
    capture_begin();
    amg_for(s, a, "");
    EXPECT(!*capture_end());
}

typedef struct solution {
    krill_array x;
    int64_t iterations;
} solution;

static solution solved(const setting *s, const model_problem *p, int threads, const char *options) {
    const solution none = {blank_array(KRILL_REAL64, p->rows), 0};
    trial *t = new_trial(s);
    if (p->coordinates)
        EXPECT_SUCCESS(krill_solver_set_coordinates(t->solver, 3, p->rows / 3,
                                                    KRILL_ARRAY(p->coordinates, p->rows)));
    const int before = use_threads(threads);
    const char *all = text("backend=%s block=%d %s", s->backend, p->block, with_amg(options));
    if (EXPECT_SUCCESS(krill_solver_setup(
            t->solver, p->rows, p->rows, KRILL_ARRAY(p->row_start, p->rows + 1),
            KRILL_ARRAY(p->columns, p->entries), KRILL_ARRAY(p->values, p->entries), all)))
        EXPECT_SUCCESS(
            krill_solver_solve(t->solver, KRILL_ARRAY(p->b, p->rows), none.x, &t->report));
    use_threads(before);
    EXPECT_SUCCESS(krill_solver_destroy(&t->solver));
    return (solution){none.x, t->report.iterations};
}

static void check_repeats(const setting *s, const model_problem *problem, int repeats) {
    const int threads[] = {1, 2, 7};
    const solution first = solved(s, problem, 1, "rtol=1e-3");
    for (int k = 1; k < repeats; k++)
        EXPECT(same_bits(solved(s, problem, threads[k % COUNT(threads)], "rtol=1e-3").x, first.x));
}

static void twenty_setups_give_the_same_bits_on_any_thread_count(const setting *s) {
    check_repeats(s, problem_named("diffusion7", tap_small() ? 7 : 24), tap_small() ? 2 : 20);
    if (tap_small()) return;
    check_repeats(s, problem_named("convection7", 26), 3);
    check_repeats(s, problem_named("elasticity", 14), 3);
}

static void two_blocks_and_the_cpu_agree_with_a_whole_gpu(const setting *s) {
    static const char *const names[] = {"cloud",      "diffusion7", "convection7", "jump7",
                                        "stretched7", "block3",     "elasticity"};
    if (!on_gpu(s)) {
        skip_test("it compares a GPU with the CPU");
        return;
    }
    setting on_cpu = *s;
    on_cpu.backend = "cpu";
    for (int k = 0; k < (tap_small() ? 1 : COUNT(names)); k++) {
        const model_problem *p = problem_named(names[k], tap_small() ? 9 : 16);
        const solution whole = solved(s, p, 1, "");
        const solution others[] = {solved(s, p, 1, "max_blocks=2"), solved(&on_cpu, p, 1, "")};
        const int64_t slack = whole.iterations < 10 ? 1 : whole.iterations / 10;
        for (int other = 0; other < COUNT(others); other++) {
            EXPECT(llabs(others[other].iterations - whole.iterations) <= slack);
            EXPECT(distance(p->rows, load(others[other].x), load(whole.x)) <=
                   1e-2 * norm(p->rows, load(whole.x)));
        }
    }
}

int main(void) {
    static const test tests[] = {
        TEST(a_refresh_is_as_good_as_a_rebuild, ALL_SETTINGS),
        TEST(every_reuse_solves_the_new_matrix, ALL_SETTINGS),
        TEST(a_refresh_may_break_and_restore_symmetry, DOUBLE_PRECISION),
        TEST(a_refresh_may_switch_a_penalty_on, ONE_SETTING),
        TEST(keep_leaves_the_cycle_as_it_is, ALL_SETTINGS),
        TEST(auto_rebuilds_once_the_old_structure_fails, ONE_SETTING),
        TEST(a_refresh_allocates_nothing, DOUBLE_PRECISION),
        TEST(memory_does_not_grow_over_rounds_that_partly_fail, ONE_SETTING),
        TEST(the_summary_has_the_levels_and_the_complexity, ONE_SETTING),
        TEST(twenty_setups_give_the_same_bits_on_any_thread_count, ONE_SETTING),
        TEST(two_blocks_and_the_cpu_agree_with_a_whole_gpu, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
