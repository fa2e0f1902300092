/* The life of a computed preconditioner through updates, failures and transposed solves. */
#include "solvers/auto/reuse.h"
#include "solvers/precond/kinds.h"
#include "solvers/system/system.h"
#include "tests/support/trial.h"

#include <float.h>
#include <math.h>

static const char *const computed[] = {"precond=jacobi block=2", "precond=ilu", "precond=ilut",
                                       "precond=amg"};

static matrix *some_matrix(const setting *s, symmetry kind, uint64_t seed) {
    return with_values(chain_pattern(tap_small() ? 12 : 120), is_complex(s->type), kind, seed);
}

static number *effect_of(trial *t) {
    return applied(t, krill_solver_precondition, vector_for(t->s, t->a->n, 3));
}

static bool has_effect(trial *t, const number *effect) {
    return distance(t->a->n, effect_of(t), effect) == 0;
}

static matrix *multiple_of(const matrix *a, number factor) {
    matrix *result = copy_matrix(a, 0);
    for (entry *e = result->entries; e < result->entries + result->count; e++) e->value *= factor;
    return result;
}

static void only_keep_leaves_it_as_it_was(const setting *s) {
    static const char *const renewals[] = {"reuse=auto", "reuse=refresh", "reuse=rebuild"};
    const matrix *a = some_matrix(s, GENERAL, 0);
    for (int k = 0; k < COUNT(computed); k++) {
        describe_step(computed[k]);
        trial *t = set_up(s, a, computed[k]);
        const number *first = effect_of(t);
        EXPECT_SUCCESS(try_update(t, multiple_of(a, 3), "reuse=keep"));
        EXPECT(converges(t) && has_effect(t, first));
        for (int at = 0; at < (tap_small() ? 1 : COUNT(renewals)); at++) {
            const number factor = 4 << at;
            EXPECT_SUCCESS(try_update(t, multiple_of(a, factor), renewals[at]));
            EXPECT(distance(a->n, scaled(a->n, effect_of(t), factor), first) <=
                   1e-4 * norm(a->n, first));
        }
    }
}

/* Block Jacobi finds the singular block only after it has overwritten the old inverses. */
static void a_failed_change_leaves_the_old_matrix_and_its_preconditioner(const setting *s) {
    const matrix *a = some_matrix(s, GENERAL, 0);
    matrix *singular = some_matrix(s, GENERAL, 1);
    for (entry *e = singular->entries; e < singular->entries + singular->count; e++)
        if (e->row >= a->n - 2) e->value = 1;
    trial *t = set_up(s, a, "precond=jacobi block=2");
    const number *effect = effect_of(t);
    EXPECT_STATUS(try_update(t, singular, "method=gmres"), KRILL_ERROR_VALUE);
    EXPECT(has_effect(t, effect));
    EXPECT_STATUS(try_update(t, singular, "reuse=rebuild"), KRILL_ERROR_VALUE);
    EXPECT(has_elements(t, a) && ran(t, "bicgstab", "jacobi"));

    EXPECT_SUCCESS(try_update(t, singular, "precond=ilut"));
    EXPECT_STATUS(try_configure(t, "precond=jacobi"), KRILL_ERROR_VALUE);
    EXPECT(solve(t, multiply(t->a, vector_for(s, a->n, 1)), NULL) == KRILL_REASON_CONVERGED);
    EXPECT(ran(t, "gmres", "ilut"));
}

/* A grid whose conductivities vary by `contrast`, from cell to cell. */
static matrix *diffusion(long double contrast, uint64_t seed) {
    matrix *a = laplacian(star_grid_pattern(tap_small() ? 64 : 600), 0);
    const number *cells = hashed_vector(a->n, false, seed);
    number *diagonal = constant_vector(a->n, 0.0625);
    for (entry *e = a->entries; e < a->entries + a->count; e++) {
        if (e->row == e->column) continue;
        e->value = -(double)powl(contrast, creall(cells[e->row] + cells[e->column]) / 4);
        diagonal[e->row] -= e->value;
    }
    for (entry *e = a->entries; e < a->entries + a->count; e++)
        if (e->row == e->column) e->value = diagonal[e->row];
    return a;
}

static bool was_renewed(const trial *t) {
    return mentions(t->report.message, "renewed within the solve");
}

static void auto_keeps_what_works_and_renews_what_does_not(const setting *s) {
    trial *t = set_up(s, diffusion(2, 1), "method=cg precond=ilut drop=0");
    trial *kept = set_up(s, t->a, "method=cg precond=ilut drop=0 reuse=keep");
    EXPECT(converges(t));
    EXPECT_SUCCESS(try_update(t, diffusion(2.0625, 1), NULL));
    EXPECT_SUCCESS(try_update(kept, t->a, NULL));
    EXPECT(converges(t) && converges(kept) && same_bits(t->x, kept->x) && !was_renewed(t));

    EXPECT_SUCCESS(try_update(t, diffusion(1e6, 2), NULL));
    EXPECT(converges(t) && was_renewed(t) && t->report.iterations <= 20);
    if (tap_small()) return;
    EXPECT_SUCCESS(try_update(kept, t->a, NULL));
    EXPECT(converges(kept) && !was_renewed(kept) && kept->report.iterations > 200);
}

/* The letters are the decisions after solves of so many iterations, each for eight digits. */
static bool decides(krill_precond_purpose purpose, const int *iterations, const char *letters) {
    const krill_preconditioner_kind *precond = krill_precond_for(purpose);
    krill_service service = {.precond = NULL};
    krill_note_reuse(&service, precond, KRILL_REUSE_REBUILD);
    for (int step = 0; letters[step]; step++) {
        krill_note_service(&service, iterations[step], 8, true);
        const int32_t reuse = krill_reuse_for_update(&service);
        if (reuse != (letters[step] == 'k'   ? KRILL_REUSE_KEEP
                      : letters[step] == 'f' ? KRILL_REUSE_REFRESH
                                             : KRILL_REUSE_REBUILD))
            return false;
        krill_note_reuse(&service, precond, reuse);
    }
    return true;
}

static void auto_renews_once_the_lost_iterations_would_have_paid_for_it(const setting *s) {
    (void)s;
    EXPECT(decides(KRILL_FOR_ELLIPTIC, (const int[]){20, 21, 22, 20, 22}, "kkkkk"));
    EXPECT(decides(KRILL_FOR_ELLIPTIC, (const int[]){20, 24, 24, 24, 20}, "kkfkk"));
    /* It has lost less than a refresh costs, but the next step would be dearer than the mean. */
    EXPECT(decides(KRILL_FOR_ELLIPTIC, (const int[]){5, 5, 6, 7, 8, 5}, "kkkkfk"));
    /* Keeping fails at once, so it pauses; then refreshing fails too. */
    EXPECT(decides(KRILL_FOR_ELLIPTIC, (const int[]){20, 60, 20, 20, 20}, "kfffk"));
    EXPECT(decides(KRILL_FOR_ELLIPTIC, (const int[]){20, 60, 40, 40, 20}, "kffbk"));
    /* Beside so long a solve, a refresh costs nothing. */
    EXPECT(decides(KRILL_FOR_GENERAL, (const int[]){100, 100, 900}, "fff"));
}

/* After the first step, every third has a failed update and a failed solve. */
static void check_rounds(const setting *s, const char *options, int rounds) {
    describe_step(options);
    const matrix *pattern = chain_pattern(12);
    matrix *a = filled(s, pattern, GENERAL),
           *other = with_values(a, is_complex(s->type), GENERAL, 1);
    trial *t = set_up(s, a, options);
    const krill_array values[] = {csr_arrays(s, other).values, csr_arrays(s, a).values};
    other->entries[9].value = NAN;
    const krill_array bad_values = csr_arrays(s, other).values;
    const krill_array b = store(s->b_place, s->type, a->n, vector_for(s, a->n, 0));
    const krill_array bad_b = store(s->b_place, s->type, a->n, constant_vector(a->n, NAN));
    const krill_array x = copied_to(s->x_place, b);
    int64_t peak = 0;
    for (int round = 0; round < rounds; round++) {
        bool right = krill_solver_update(t->solver, values[round % 2], NULL) == KRILL_SUCCESS;
        if (round % 3 == 1)
            right = right &&
                    krill_solver_update(t->solver, bad_values, NULL) == KRILL_ERROR_VALUE &&
                    krill_solver_solve(t->solver, bad_b, x, NULL) == KRILL_NOT_CONVERGED;
        right = right && krill_solver_solve(t->solver, b, x, &t->report) == KRILL_SUCCESS;
        if (round == 0) peak = t->report.peak_bytes;
        if (!EXPECT(right) || !EXPECT(t->report.peak_bytes == peak)) return;
    }
}

static void a_refresh_allocates_nothing_after_the_first_step(const setting *s) {
    for (int k = 0; k < COUNT(computed); k++)
        check_rounds(s, text("%s reuse=refresh method=%s", computed[k], k % 2 ? "gmres" : "auto"),
                     tap_small() ? 2
                     : on_gpu(s) ? 100
                                 : 10000);
}

static struct {
    void *(*allocate)(krill_backend *backend, size_t bytes);
    int left;
} rationed;

static void *allocate_rationed(krill_backend *backend, size_t bytes) {
    return rationed.left-- > 0 ? rationed.allocate(backend, bytes) : NULL;
}

/* The vector calls for multigrid, which is the first thing to need much memory. */
static void auto_does_without_what_memory_cannot_hold(const setting *s) {
    trial *t = set_up(s, diffusion(2, 1), NULL);
    const krill_array ones = store(HOST, s->type, t->a->n, constant_vector(t->a->n, 1));
    if (!EXPECT(converges(t))) return;
    krill_runtime *runtime = &t->solver->system->context->backend->runtime;
    rationed.allocate = runtime->allocate;
    rationed.left = 6;
    runtime->allocate = allocate_rationed;
    EXPECT_SUCCESS(krill_solver_set_near_null_space(t->solver, t->a->n, 1, ones));
    runtime->allocate = rationed.allocate;
    EXPECT(converges(t) && mentions(t->report.message, "amg ran out of memory"));
}

/* Each must do as a solver that was given op(A) itself, whatever it was used for before. */
static void transposed_solves_have_their_own(const setting *s) {
    static const int32_t operations[] = {KRILL_TRANSPOSE, KRILL_ADJOINT, KRILL_AS_IS};
    const matrix *a = some_matrix(s, GENERAL, 0);
    const number *b = vector_for(s, a->n, 1);
    for (int k = 0; k < COUNT(computed); k++) {
        describe_step(computed[k]);
        trial *t = set_up(s, a, text("%s reuse=keep", computed[k]));
        for (int at = 0; at < (tap_small() ? 1 : COUNT(operations)); at++) {
            EXPECT(solve_transposed(t, operations[at], b, NULL) == KRILL_REASON_CONVERGED);
            if (tap_small()) continue;
            trial *direct = set_up(s, operated_on(a, operations[at]), computed[k]);
            EXPECT(solve(direct, b, NULL) == KRILL_REASON_CONVERGED);
            EXPECT(t->report.iterations == direct->report.iterations);
        }
        EXPECT_SUCCESS(try_update(t, some_matrix(s, GENERAL, 1), "reuse=auto"));
        EXPECT(solve_transposed(t, KRILL_ADJOINT, b, NULL) == KRILL_REASON_CONVERGED);
    }
}

static void the_callers_vector_may_have_any_scale(const setting *s) {
    const bool is_single = epsilon_of(s->type) == FLT_EPSILON;
    const long double scales[] = {is_single ? 0x1p-90L : 0x1p-600L, is_single ? 0x1p90L : 0x1p600L};
    const matrix *a = diffusion(2, 1);
    const number *x = vector_for(s, a->n, 3);
    trial *t = set_up(s, a, "precond=amg");
    const number *effect = effect_of(t);
    for (int k = 0; k < COUNT(scales); k++) {
        const number *y = applied(t, krill_solver_precondition, scaled(a->n, x, scales[k]));
        EXPECT(distance(a->n, scaled(a->n, y, 1 / scales[k]), effect) == 0);
    }
}

int main(void) {
    static const test tests[] = {
        TEST(only_keep_leaves_it_as_it_was, ALL_SETTINGS),
        TEST(a_failed_change_leaves_the_old_matrix_and_its_preconditioner, ALL_SETTINGS),
        TEST(auto_keeps_what_works_and_renews_what_does_not, DOUBLE_PRECISION),
        TEST(auto_renews_once_the_lost_iterations_would_have_paid_for_it, ONE_SETTING),
        TEST(a_refresh_allocates_nothing_after_the_first_step, ONE_SETTING),
        TEST(auto_does_without_what_memory_cannot_hold, ONE_SETTING),
        TEST(transposed_solves_have_their_own, ALL_SETTINGS),
        TEST(the_callers_vector_may_have_any_scale, ALL_SETTINGS),
    };
    return run_tests(tests, COUNT(tests));
}
