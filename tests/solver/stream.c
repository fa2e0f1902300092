/* Work on a stream of the caller's: it comes after the caller's own, and waits only where it must.
 */
#include "tests/support/stream.h"
#include "tests/support/trial.h"

#include <math.h>

/* Looks at host memory, of about a microsecond each. A right library passes whatever they take. */
enum { DELAY = 30000, PATIENCE = 5000000 };

static void close_stream(void *stream) {
    stream_close(stream);
}

/* Null, and the test a skip, if there can be none. It outlives whatever the test makes later. */
static caller_stream *new_stream(void) {
    caller_stream *stream = scratch_with(1, sizeof *stream, close_stream);
    if (has_gpu() && stream_open(stream)) return stream;
    skip_test("a stream takes a GPU, and a build with its compiler");
    return NULL;
}

/* A device array of NaNs, over which the stream writes `values` after a delay. */
static krill_array written_late(caller_stream *stream, krill_array values) {
    const int64_t n = values.extent[0];
    const krill_array from = copied_to(DEVICE, values);
    const krill_array to = store(DEVICE, values.type, n, constant_vector(n, NAN));
    stream_hold(stream, tap_small() ? DELAY / 10 : DELAY);
    stream_copy(stream, to.data, from.data, (size_t)(n * values.stride[0]));
    return to;
}

/* The second round finds every kernel loaded and all memory in place, so nothing else waits. */
static void check_late_arrays(trial *t, caller_stream *stream, const matrix *pattern) {
    const setting *s = t->s;
    const int64_t n = pattern->n;
    for (uint64_t round = 1; round <= 2; round++) {
        note_matrix(t, with_values(pattern, is_complex(s->type), HERMITIAN, round));
        const krill_array values = written_late(stream, csr_arrays(s, t->a).values);
        EXPECT_SUCCESS(krill_solver_update(t->solver, values, NULL));

        const number *wanted = vector_for(s, n, round), *zero = constant_vector(n, 0);
        const krill_array finished_b = store(HOST, s->type, n, multiply(t->a, wanted));
        t->x = store(s->x_place, s->type, n, zero);
        EXPECT_SUCCESS(
            krill_solver_solve(t->solver, written_late(stream, finished_b), t->x, &t->report));
        check_report(t, &t->report, load(finished_b), zero, load(t->x));
        EXPECT(x_is_near(t, wanted, 100));
    }
}

static const matrix *some_pattern(void) {
    return mesh_pattern(tap_small() ? 40 : 2000);
}

static void stream_set_before_setup_orders_every_call(const setting *s) {
    caller_stream *stream = new_stream();
    if (!stream) return;
    const matrix *a = filled(s, some_pattern(), HERMITIAN);
    const matrix_arrays m = csr_arrays(s, a);
    trial *t = new_trial(s);
    EXPECT_SUCCESS(krill_solver_set_stream(t->solver, stream->handle));
    EXPECT_SUCCESS(krill_solver_setup(t->solver, a->n, a->n, m.rows, m.columns,
                                      written_late(stream, m.values), options_for(s, NULL)));
    EXPECT(has_elements(t, a));
    check_late_arrays(t, stream, a);
}

static void stream_set_after_setup_orders_later_calls(const setting *s) {
    caller_stream *stream = new_stream();
    if (!stream) return;
    const matrix *a = filled(s, some_pattern(), HERMITIAN);
    trial *t = set_up(s, a, NULL);
    EXPECT(converges(t));
    EXPECT_SUCCESS(krill_solver_set_stream(t->solver, stream->handle));
    check_late_arrays(t, stream, a);
    EXPECT_SUCCESS(try_setup(t, a, NULL));
    check_late_arrays(t, stream, a);
    EXPECT_SUCCESS(krill_solver_set_stream(t->solver, NULL));
    EXPECT(converges(t));
}

static krill_context *context_on(const setting *s, const caller_stream *stream, const char *more) {
    krill_context *context = new_context(text("backend=%s %s", s->backend, more));
    EXPECT_SUCCESS(krill_context_set_stream(context, stream->handle));
    return context;
}

static void context_comes_after_the_callers_work(const setting *s) {
    caller_stream *stream = new_stream();
    if (!stream) return;
    krill_context *context = context_on(s, stream, "");
    const krill_array x = store(HOST, s->type, 3, one_two_three);
    const double two = 2;
    for (int round = 0; round < 2; round++) {
        const krill_array y = copied_to(s->x_place, x);
        EXPECT_SUCCESS(krill_scale(context, 3, KRILL_SCALAR(&two), written_late(stream, x), y));
        EXPECT_SUCCESS(krill_synchronize(context));
        EXPECT(distance(3, load(y), VECTOR(2, 4, 6)) == 0);
    }
}

/* A call that waited would return only once the held kernel had given up. The first round is not
 * held, since loading a kernel may wait. */
static void calls_on_device_arrays_only_queue_work(const setting *s) {
    if (!on_gpu(s) || tap_small()) {
        skip_test("the CPU works at once, and sanitizers may wait for each kernel");
        return;
    }
    caller_stream *stream = new_stream();
    if (!stream) return;
    krill_context *context = context_on(s, stream, "");
    const matrix *a = filled(s, some_pattern(), GENERAL);
    const int64_t n = a->n;
    const matrix_arrays m = csr_arrays(s, a);
    const krill_matrix csr =
        krill_sparse_matrix(KRILL_CSR, n, n, a->count, s->base, m.rows, m.columns, m.values);
    krill_prepared *prepared = NULL;
    if (!EXPECT_SUCCESS(krill_prepared_setup(context, KRILL_AS_IS, &csr, &prepared))) return;

    const double factors[] = {0, 1, 2};
    const krill_array zero = KRILL_SCALAR(factors), one = KRILL_SCALAR(factors + 1);
    for (uint64_t held = 0; held < 2; held++) {
        const number *given = vector_for(s, n, held);
        const krill_array x = store(DEVICE, s->type, n, given), y = copied_to(DEVICE, x);
        const krill_array z = copied_to(DEVICE, x), sum = store(DEVICE, s->type, 1, given);
        if (held) stream_hold(stream, PATIENCE);
        EXPECT_SUCCESS(krill_prepared_mv(prepared, one, x, zero, y));
        EXPECT_SUCCESS(krill_axpby(context, n, KRILL_SCALAR(factors + 2), x, one, y, y));
        EXPECT_SUCCESS(krill_dot(context, KRILL_CONJUGATE, n, x, y, sum));
        EXPECT_SUCCESS(krill_copy(context, n, y, z));
        if (held) EXPECT(stream_release(stream));
        EXPECT_SUCCESS(krill_synchronize(context));

        const number *wanted = combined(n, multiply(a, given), 2, given);
        const long double noise = 16 * epsilon_of(s->type) * norm(n, wanted);
        EXPECT(distance(n, load(z), wanted) <= noise);
        EXPECT(cabsl(*load(sum) - dot(n, given, wanted)) <= noise * norm(n, given));
    }
}

static void debug_makes_each_call_wait(const setting *s) {
    caller_stream *stream = new_stream();
    if (!stream) return;
    krill_context *context = context_on(s, stream, "debug=on");
    const krill_array x = store(DEVICE, s->type, 3, one_two_three);
    const double two = 2;
    for (int round = 0; round < 2; round++) {
        stream_hold(stream, DELAY);
        EXPECT_SUCCESS(krill_scale(context, 3, KRILL_SCALAR(&two), x, x));
        EXPECT(!stream_release(stream));
    }
}

int main(void) {
    static const test tests[] = {
        TEST(stream_set_before_setup_orders_every_call, DOUBLE_PRECISION),
        TEST(stream_set_after_setup_orders_later_calls, DOUBLE_PRECISION),
        TEST(context_comes_after_the_callers_work, DOUBLE_PRECISION),
        TEST(calls_on_device_arrays_only_queue_work, DOUBLE_PRECISION),
        TEST(debug_makes_each_call_wait, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
