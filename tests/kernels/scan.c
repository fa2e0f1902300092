/* Prefix sums, and the sum of integers. A long double holds every int64 exactly. */
#include "tests/kernels/harness/vectors.h"

#include <math.h>

static number *prefix_sums(int32_t kind, int64_t n, const number *x) {
    number *sums = SCRATCH(number, n), sum = 0;
    for (int64_t i = 0; i < n; sum += x[i++]) sums[i] = kind == KRILL_INCLUSIVE ? sum + x[i] : sum;
    return sums;
}

static void check_scans_of(const setting *s, krill_context *context, int32_t type, int64_t n,
                           const number *x) {
    for (int32_t kind = KRILL_INCLUSIVE; kind <= KRILL_EXCLUSIVE; kind++) {
        const krill_array xs = store(s->b_place, type, n, x), y = poisoned(s->x_place, type, n);
        EXPECT_SUCCESS(krill_scan(context, kind, n, xs, y));
        EXPECT(holds(y, n, prefix_sums(kind, n, x)));
        EXPECT_SUCCESS(krill_scan(context, kind, n, xs, xs));
        EXPECT(same_bits(xs, y));
    }
}

static void check_scans(const setting *s, krill_context *context, int64_t n) {
    uint64_t seed = (uint64_t)n;
    check_scans_of(s, context, s->type, n, random_vector(&seed, s->type, n));
    const number *integers = random_integers(&seed, n, -9000, 9999);
    check_scans_of(s, context, s->row_type, n, integers);
    const krill_array result = poisoned(s->x_place, s->column_type, 1);
    EXPECT_SUCCESS(krill_sum(context, n, store(s->b_place, s->row_type, n, integers), result));
    EXPECT(*load(result) == (n > 0 ? prefix_sums(KRILL_INCLUSIVE, n, integers)[n - 1] : 0));
}

static void scans_and_integer_sums_are_right(const setting *s) {
    for_each_length(s, check_scans);
}

/* A GPU's tiles of 5,120 elements form a tree with 32 children to a node. */
static void long_scans_pass_through_every_level_of_the_tree(const setting *s) {
    const int64_t n = 5120 * (tap_small() ? 33 : 32 * 33 + 1) + 7;
    const krill_array host = blank_array(KRILL_REAL64, n);
    double *x = host.data;
    for (int64_t i = 0; i < n; i++) x[i] = (double)(i % 11);
    const krill_array sums = copied_to(DEVICE, host);
    krill_context *context = context_for(s, NULL);
    EXPECT_SUCCESS(krill_scan(context, KRILL_EXCLUSIVE, n, sums, sums));
    const double *found = copied_to(HOST, sums).data;
    int64_t wrong = 0;
    for (int64_t i = 0, sum = 0; i < n; sum += i++ % 11) wrong += found[i] != (double)sum;
    EXPECT(wrong == 0);
}

static long double largest_of(int32_t type) {
    return type == KRILL_INT32 ? INT32_MAX : (long double)INT64_MAX;
}

static bool fits(int32_t type, number value) {
    return creall(value) <= largest_of(type) && creall(value) >= -largest_of(type) - 1;
}

/* A call that only queued its work has the next wait report for it, and only that one. */
static void expect_verdict(krill_context *context, krill_status status, bool queued, bool fit) {
    if (queued) EXPECT_SUCCESS(status);
    if (queued) status = krill_synchronize(context);
    EXPECT_ERROR(status, fit ? KRILL_SUCCESS : KRILL_ERROR_TOO_LARGE, "too large");
    EXPECT_SUCCESS(krill_synchronize(context));
}

static void check_overflow(krill_context *context, place from, place to, int32_t type, int64_t n,
                           const number *x) {
    const bool queued =
        krill_context_backend(context) == KRILL_BACKEND_GPU && from == DEVICE && to == DEVICE;
    const krill_array xs = store(from, type, n, x);
    for (int32_t kind = KRILL_INCLUSIVE; kind <= KRILL_EXCLUSIVE; kind++) {
        const number *sums = prefix_sums(kind, n, x);
        bool fit = true;
        for (int64_t i = 0; i < n; i++) fit = fit && fits(type, sums[i]);
        for (int in_place = 0; in_place <= (from == to); in_place++) {
            const krill_array y = copied_to(to, xs);
            expect_verdict(context, krill_scan(context, kind, n, in_place ? y : xs, y), queued,
                           fit);
            if (fit || !queued) EXPECT(holds(y, n, fit ? sums : x));
        }
    }
    /* The halves are exact whatever the partial sums are. */
    long double high = 0, low = 0;
    for (int64_t i = 0; i < n; i++) {
        const long double rest = fmodl(creall(x[i]), 0x1p32L);
        high += creall(x[i]) - rest;
        low += rest;
    }
    const bool fit = fits(type, high + low);
    const krill_array result = poisoned(to, type, 1);
    expect_verdict(context, krill_sum(context, n, xs, result), queued, fit);
    EXPECT(*load(result) == (fit ? high + low : -77));
}

/* A few extreme elements among zeros, so that sums reach, pass and come back from each limit. */
static void integers_overflow_exactly_when_a_sum_does_not_fit(const setting *s) {
    krill_context *context = context_for(s, s->base ? "max_blocks=2" : NULL);
    const long double most = largest_of(s->row_type), half = (most + 1) / 2;
    const number extremes[] = {most, -most, -most - 1, half, -half, half - 1, 1, -1};
    uint64_t seed = (uint64_t)s->type;
    for (int round = 0; round < (tap_small() ? 12 : 200); round++) {
        describe_step(text("round %d", round));
        const int64_t n = round % 50 != 7 ? 4 + round % 2 : tap_small() ? 1100 : 40000;
        number *x = SCRATCH(number, n);
        for (int k = 0; k < 4; k++)
            x[random_below(&seed, n)] = extremes[random_below(&seed, COUNT(extremes))];
        check_overflow(context, s->b_place, s->x_place, s->row_type, n, x);
    }
}

static void counts_that_pass_2_to_the_31_are_too_large(const setting *s) {
    const int64_t n = tap_small() ? 2048 : 65536;
    number *x = constant_vector(n, 0x1p31L / (long double)n);
    krill_context *context = context_for(s, NULL);
    check_overflow(context, DEVICE, DEVICE, KRILL_INT32, n, x);
    check_overflow(context, HOST, DEVICE, KRILL_INT32, n, x);
    check_overflow(context, DEVICE, DEVICE, KRILL_INT64, n, scaled(n, x, 0x1p33L));
    check_overflow(context, DEVICE, DEVICE, KRILL_INT64, n, scaled(n, x, -0x1p32L));
    int64_t total = 0;
    EXPECT_SUCCESS(krill_sum(context, n, store(DEVICE, KRILL_INT32, n, x), KRILL_SCALAR(&total)));
    EXPECT(total == INT64_C(1) << 31);
}

static void a_wrapped_scan_never_reaches_the_host(const setting *s) {
    const char *const options[] = {NULL, "debug=on", "check=always"};
    for (int k = 0; k < COUNT(options); k++) {
        krill_context *context = context_for(s, options[k]);
        const krill_array x = store(DEVICE, KRILL_INT32, 2, VECTOR(INT32_MAX, 1));
        const krill_array sound = store(DEVICE, KRILL_INT32, 2, VECTOR(1, 1));
        const krill_array host = poisoned(HOST, KRILL_INT32, 2);
        krill_status status = krill_scan(context, KRILL_INCLUSIVE, 2, x, x);
        EXPECT_SUCCESS(krill_scan(context, KRILL_INCLUSIVE, 2, sound, sound));
        if (k == 0 && status == KRILL_SUCCESS) status = krill_copy(context, 2, x, host);
        EXPECT_ERROR(status, KRILL_ERROR_TOO_LARGE, "too large");
        EXPECT(holds(host, 2, VECTOR(-77, -77)));
    }
}

static void rounding_is_the_same_every_time(const setting *s) {
    const int64_t n = tap_small() ? 1100 : 100000;
    uint64_t seed = 1;
    const number *x = scaled(n, random_vector(&seed, s->type, n), 1 / 3.0L);
    krill_context *contexts[] = {context_for(s, NULL), context_for(s, "max_blocks=2")};
    const krill_array xs = store(DEVICE, s->type, n, x), first = poisoned(DEVICE, s->type, n);
    const krill_array again = copied_to(DEVICE, first);
    EXPECT_SUCCESS(krill_scan(contexts[0], KRILL_INCLUSIVE, n, xs, first));
    const number *sums = prefix_sums(KRILL_INCLUSIVE, n, load(xs));
    EXPECT(distance(n, load(first), sums) <= 32 * epsilon_of(s->type) * norm(n, sums));
    for (int round = 0; round < (tap_small() ? 2 : 50); round++) {
        EXPECT_SUCCESS(krill_scan(contexts[round % 2], KRILL_INCLUSIVE, n, xs, again));
        EXPECT(same_bits(first, again));
    }
}

static void views_work_and_bad_arguments_are_refused(const setting *s) {
    krill_context *context = context_for(s, NULL);
    const krill_array x = store(s->x_place, s->row_type, 5, VECTOR(1, 2, 3, 4, 5));
    const krill_array values = blank_array(s->type, 5), half = reversed_half(x);
    EXPECT_ERROR(krill_scan(context, 0, 5, x, x), KRILL_ERROR_OPTION, "EXCLUSIVE");
    EXPECT_ERROR(krill_scan(context, KRILL_INCLUSIVE, -5, x, x), KRILL_ERROR_SIZE, "n");
    EXPECT_ERROR(krill_scan(context, KRILL_INCLUSIVE, 5, x, half), KRILL_ERROR_LENGTH, "y");
    EXPECT_ERROR(krill_scan(context, KRILL_INCLUSIVE, 5, values, x), KRILL_ERROR_TYPE, "y");
    EXPECT_ERROR(krill_scan(context, KRILL_INCLUSIVE, 5, krill_array_of(NULL, x.type, 5), x),
                 KRILL_ERROR_NULL, "x");
    EXPECT_ERROR(krill_sum(context, 5, x, values), KRILL_ERROR_TYPE, "result");
    EXPECT_SUCCESS(krill_scan(context, KRILL_INCLUSIVE, 3, half, half));
    EXPECT(holds(x, 5, VECTOR(9, 2, 8, 4, 5)));

    const krill_array y = poisoned(s->x_place, x.type, 6);
    const krill_array shifted = krill_array_of((char *)y.data + y.stride[0], y.type, 4);
    EXPECT_SUCCESS(krill_scan(context, KRILL_EXCLUSIVE, 4, x, shifted));
    EXPECT(holds(y, 6, VECTOR(-77, 0, 9, 11, 19, -77)));
}

int main(void) {
    static const test tests[] = {
        TEST(scans_and_integer_sums_are_right, EVERY_TYPE),
        TEST(long_scans_pass_through_every_level_of_the_tree, ONE_SETTING),
        TEST(integers_overflow_exactly_when_a_sum_does_not_fit, EVERY_TYPE),
        TEST(counts_that_pass_2_to_the_31_are_too_large, ONE_SETTING),
        TEST(a_wrapped_scan_never_reaches_the_host, ONE_SETTING),
        TEST(rounding_is_the_same_every_time, EVERY_TYPE),
        TEST(views_work_and_bad_arguments_are_refused, EVERY_TYPE)};
    return run_tests(tests, COUNT(tests));
}
