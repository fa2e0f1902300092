/* A result depends on the input alone, and a call disturbs nothing around it: not other threads,
 * not the floating-point environment, not the memory held. */
#include "tests/support/threads.h"
#include "tests/support/traps.h"
#include "tests/support/trial.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* Enough for the CPU to work in parallel. */
static int64_t many_rows(void) {
    return tap_small() ? 300 : 100000;
}

/* The values fill the whole significand, so that any change in the order of a sum shows. */
static void check_repeats(const setting *s, const matrix *pattern, symmetry kind, int repeats) {
    const int threads[] = {1, 2, 7};
    matrix *a = copy_matrix(filled(s, pattern, kind), 999);
    for (int64_t k = 0; k < a->count; k++) a->entries[k].value /= 3;
    for (int k = 1; a->count < a->capacity; k++) add_entry(a, 5, 5, 1.0L / k);
    const matrix_arrays m = csr_arrays(s, a);
    const krill_array b = store(s->b_place, s->type, a->n, vector_for(s, a->n, 0));
    krill_array first_x = {0};
    krill_report first = {0}, report;
    for (int k = 0; k < (tap_small() ? 2 : repeats); k++) {
        const krill_array x = copied_to(s->x_place, blank_array(s->type, a->n));
        const int before = use_threads(threads[k % COUNT(threads)]);
        EXPECT_SUCCESS(krill_solve(a->n, m.rows, m.columns, m.values, b, x, &report,
                                   options_for(s, "rtol=1e-4 maxit=40")));
        use_threads(before);
        if (k == 0) {
            first_x = x;
            first = report;
        } else {
            EXPECT(same_bits(x, first_x) && report.residual == first.residual);
        }
    }
    trial *t = new_trial(s);
    t->a = a;
    t->rtol = 1e-4;
    check_report(t, &first, load(b), constant_vector(a->n, 0), load(first_x));
}

static void twenty_solves_give_the_same_bits_on_any_thread_count(const setting *s) {
    check_repeats(s, star_grid_pattern(many_rows()), HERMITIAN, 20);
}

static void every_layout_gives_the_same_bits_on_any_thread_count(const setting *s) {
    matrix *(*const patterns[])(int64_t n) = {chain_pattern, mesh_pattern, uneven_pattern};
    const int32_t types[] = {KRILL_COMPLEX128, KRILL_REAL32, KRILL_COMPLEX64};
    for (int k = 0; k < COUNT(patterns); k++) {
        describe_step(text("pattern %d", k));
        setting typed = *s;
        typed.type = types[k];
        check_repeats(&typed, patterns[k](many_rows()), GENERAL, 3);
    }
}

/* There are enough rows for the CPU to work in parallel. */
static void every_method_gives_the_same_bits_on_any_thread_count(const setting *s) {
    static const int threads[] = {1, 2, 7};
    static const char *const settings[] = {"method=gmres restart=3 precond=jacobi maxit=5",
                                           "method=gmres precond=ilu", "precond=ilut", "rtol=1e-6"};
    const matrix *a = tridiagonal(tap_small() ? 20 : 13000, -1.001L, 2.0011L, -1);
    for (int k = 0; k < (tap_small() ? 1 : COUNT(settings)); k++) {
        describe_step(settings[k]);
        krill_array first = {0};
        for (int round = 0; round < COUNT(threads); round++) {
            const int before = use_threads(threads[round]);
            trial *t = set_up(s, a, settings[k]);
            EXPECT(converges(t) == (k > 0));
            use_threads(before);
            if (round == 0) first = t->x;
            EXPECT(same_bits(t->x, first));
        }
    }
}

/* Each solve has arrays of its own, so captured iterations must not hold on to the last ones. */
static void earlier_solves_leave_no_trace(const setting *s) {
    const matrix *pattern = mesh_pattern(tap_small() ? 40 : 1000);
    for (int k = 0; k < 2; k++) {
        trial *t = set_up(s, filled(s, pattern, k == 0 ? HERMITIAN : GENERAL), NULL);
        EXPECT(converges(t));
        const krill_array first = t->x, kept = copied_to(HOST, first);
        EXPECT(finds(t, vector_for(s, t->a->n, 5), vector_for(s, t->a->n, 6)));
        EXPECT(solve(t, constant_vector(t->a->n, NAN), NULL) == KRILL_REASON_NON_FINITE);
        EXPECT(converges(t) && same_bits(t->x, kept) && same_bits(first, kept));
    }
}

static void memory_does_not_grow_in_a_time_loop(const setting *s) {
    const matrix *pattern = star_grid_pattern(tap_small() ? 60 : 500);
    matrix *poisoned = filled(s, pattern, GENERAL);
    poisoned->entries[9].value = NAN;
    trial *t = set_up(s, filled(s, pattern, HERMITIAN), "recycle=0");
    int64_t settled = 0;
    for (int round = 0; round < (tap_small() ? 6 : 60); round++) {
        const symmetry kind = round % 2 ? HERMITIAN : GENERAL;
        EXPECT_SUCCESS(
            try_update(t, with_values(pattern, is_complex(s->type), kind, (uint64_t)round), NULL));
        EXPECT_STATUS(try_update(t, poisoned, NULL), KRILL_ERROR_VALUE);
        EXPECT(converges(t));
        if (round <= 2) settled = t->report.peak_bytes;
        EXPECT(t->report.peak_bytes == settled);
    }
    EXPECT(settled >= pattern->count * krill_type_size(s->type) / 2);
}

enum { THREADS = 8, FAILING_THREAD = 3 };

typedef struct job {
    matrix_arrays m;
    krill_array b, x;
    const char *options;
    pthread_barrier_t *barrier;
    krill_status status;
    krill_report report;
    char message[KRILL_MESSAGE_SIZE];
} job;

/* Each thread reads its message only after the failing one has set its own. */
static void *run_job(void *argument) {
    job *j = argument;
    use_threads(1);
    pthread_barrier_wait(j->barrier);
    j->status = krill_solve(j->b.extent[0], j->m.rows, j->m.columns, j->m.values, j->b, j->x,
                            &j->report, j->options);
    pthread_barrier_wait(j->barrier);
    (void)snprintf(j->message, sizeof j->message, "%s", krill_message());
    return NULL;
}

static void error_on_one_thread_stays_there(const setting *s) {
    const matrix *a = filled(s, mesh_pattern(tap_small() ? 40 : 3000), HERMITIAN);
    matrix *bad = copy_matrix(a, 1);
    add_entry(bad, 21, a->n, 1);
    trial *alone = set_up(s, a, NULL);
    EXPECT(converges(alone));

    pthread_barrier_t barrier;
    pthread_t threads[THREADS];
    job jobs[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int k = 0; k < THREADS; k++) {
        jobs[k] = (job){.m = csr_arrays(s, k == FAILING_THREAD ? bad : a),
                        .b = store(s->b_place, s->type, a->n, vector_for(s, a->n, 0)),
                        .x = copied_to(s->x_place, blank_array(s->type, a->n)),
                        .options = options_for(s, NULL),
                        .barrier = &barrier};
        if (pthread_create(&threads[k], NULL, run_job, &jobs[k]) != 0)
            tap_bail("cannot start a thread");
    }
    for (int k = 0; k < THREADS; k++) pthread_join(threads[k], NULL);
    pthread_barrier_destroy(&barrier);

    for (int k = 0; k < THREADS; k++) {
        const job *j = &jobs[k];
        describe_step(text("thread %d: %s", k, j->message));
        if (k == FAILING_THREAD)
            EXPECT(j->status == KRILL_ERROR_INDEX &&
                   mentions(j->message, text("row %d", 21 + s->base)));
        else
            EXPECT(j->status == KRILL_SUCCESS && !*j->message && same_bits(j->x, alone->x));
    }
}

/* The caller's own OpenMP threads, which the library shares, have traps on too. */
static void worker_threads_keep_their_traps_and_raise_none(const setting *s) {
    const matrix *a = filled(s, chain_pattern(many_rows()), GENERAL);
    const int before = use_threads(3);
    bool kept = true;
#pragma omp parallel
    traps_on();
    traps_off();

    trial *t = set_up(s, a, "maxit=40");
    number *b = scaled(a->n, vector_for(s, a->n, 0), 1e300L);
    EXPECT(solve(t, b, NULL) == KRILL_REASON_CONVERGED);
    for (int64_t i = 0; i < a->n; i += 100) b[i] = i % 200 ? INFINITY : NAN;
    EXPECT(solve(t, vector_for(s, a->n, 0), b) == KRILL_REASON_NON_FINITE);

    traps_on();
#pragma omp parallel reduction(&& : kept)
    kept = traps_off();
    EXPECT(kept);
    use_threads(before);
}

static void flags_and_rounding_mode_are_left_as_they_were(const setting *s) {
    const int flags = FE_UNDERFLOW | FE_DIVBYZERO;
    const matrix_arrays m = csr_arrays(s, tridiagonal(3, -1, 3, -1));
    const number *const right_hand_sides[] = {one_two_three, VECTOR(1, INFINITY, 1)};
    for (int k = 0; k < COUNT(right_hand_sides); k++) {
        const krill_array b = store(s->b_place, s->type, 3, right_hand_sides[k]);
        const krill_array x = copied_to(s->x_place, blank_array(s->type, 3));
        const char *options = options_for(s, "rtol=1e-4");
        EXPECT(feraiseexcept(flags) == 0 && feclearexcept(FE_ALL_EXCEPT & ~flags) == 0);
        EXPECT(fesetround(FE_UPWARD) == 0);
        const krill_status status =
            krill_solve(3, m.rows, m.columns, m.values, b, x, NULL, options);
        const int raised = fetestexcept(FE_ALL_EXCEPT), rounding = fegetround();
        EXPECT(fesetround(FE_TONEAREST) == 0);
        EXPECT_STATUS(status, k == 0 ? KRILL_SUCCESS : KRILL_NOT_CONVERGED);
        EXPECT(raised == flags && rounding == FE_UPWARD);
    }
}

static void context_opens_with_traps_on(const setting *s) {
    const char *options = text("backend=%s rtol=0.1", s->backend);
    krill_context *context = NULL;
    traps_on();
    const krill_status status = krill_context_create(&context, options);
    krill_context_destroy(&context);
    EXPECT(traps_off());
    EXPECT_SUCCESS(status);
}

int main(void) {
    static const test tests[] = {
        TEST(context_opens_with_traps_on, ONE_SETTING),
        TEST(twenty_solves_give_the_same_bits_on_any_thread_count, ONE_SETTING),
        TEST(every_layout_gives_the_same_bits_on_any_thread_count, ONE_SETTING),
        TEST(every_method_gives_the_same_bits_on_any_thread_count, ONE_SETTING),
        TEST(earlier_solves_leave_no_trace, ALL_SETTINGS),
        TEST(memory_does_not_grow_in_a_time_loop, DOUBLE_PRECISION),
        TEST(error_on_one_thread_stays_there, DOUBLE_PRECISION),
        TEST(worker_threads_keep_their_traps_and_raise_none, ONE_SETTING),
        TEST(flags_and_rounding_mode_are_left_as_they_were, ALL_SETTINGS),
    };
    return run_tests(tests, COUNT(tests));
}
