/* Combinations and reductions of vectors. The random values have few bits, so that most answers
 * are exact. */
#include "tests/kernels/harness/vectors.h"

#include <math.h>

static krill_array one(place where, int32_t type, number value) {
    return store(where, type, 1, &value);
}

static int32_t real_type(int32_t type) {
    return type == KRILL_REAL32 || type == KRILL_COMPLEX64 ? KRILL_REAL32 : KRILL_REAL64;
}

static bool is_near(krill_array result, number wanted, long double size) {
    return cabsl(*load(result) - wanted) <= 8 * epsilon_of(result.type) * size;
}

static number *scaled_sum(int64_t n, number alpha, const number *x, number beta, const number *y) {
    number *z = SCRATCH(number, n);
    for (int64_t i = 0; i < n; i++) z[i] = alpha * x[i] + beta * y[i];
    return z;
}

static void check_combinations(const setting *s, krill_context *context, int64_t n) {
    uint64_t seed = (uint64_t)n;
    const number *x = random_vector(&seed, s->type, n), *y = random_vector(&seed, s->type, n);
    const number a = rounded(s->type, 1.5 - 2 * I), b = rounded(s->type, -0.25 + I);
    const krill_array alpha = one(s->matrix_place, s->type, a), beta = one(s->b_place, s->type, b);
    const krill_array xs = store(s->b_place, s->type, n, x), ys = store(s->x_place, s->type, n, y);
    const krill_array z = poisoned(s->x_place, s->type, n);
    EXPECT_SUCCESS(krill_axpy(context, n, alpha, xs, ys, z));
    EXPECT(holds(z, n, scaled_sum(n, a, x, 1, y)));
    EXPECT_SUCCESS(krill_axpby(context, n, alpha, xs, beta, ys, z));
    EXPECT(holds(z, n, scaled_sum(n, a, x, b, y)));
    EXPECT_SUCCESS(krill_axpby(context, n, alpha, xs, beta, ys, ys));
    EXPECT(same_bits(ys, z));
    EXPECT_SUCCESS(krill_scale(context, n, beta, xs, z));
    EXPECT(holds(z, n, scaled(n, x, b)));
    EXPECT_SUCCESS(krill_scale(context, n, beta, xs, xs));
    EXPECT(same_bits(xs, z));
}

static void combinations_are_right(const setting *s) {
    for_each_length(s, check_combinations);
}

static void what_zero_multiplies_is_not_read(const setting *s) {
    krill_context *context = context_for(s, NULL);
    const number *values = VECTOR(5, 7);
    for (place where = HOST; where <= DEVICE; where++) {
        const krill_array zero = one(where, s->type, 0), two = one(where, s->type, 2);
        const krill_array x = store(s->b_place, s->type, 2, values);
        krill_array y = poisoned(s->x_place, s->type, 2);
        EXPECT_SUCCESS(krill_axpby(context, 2, two, x, zero, y, y));
        EXPECT(holds(y, 2, VECTOR(10, 14)));
        y = poisoned(s->x_place, s->type, 2);
        EXPECT_SUCCESS(krill_axpby(context, 2, zero, y, two, x, x));
        EXPECT(holds(x, 2, VECTOR(10, 14)));
        EXPECT_SUCCESS(krill_scale(context, 2, zero, y, y));
        EXPECT(holds(y, 2, VECTOR(0, 0)));
    }
}

static void check_elementwise(const setting *s, krill_context *context, int64_t n) {
    uint64_t seed = (uint64_t)n;
    const number *x = random_vector(&seed, s->type, n), *y = random_vector(&seed, s->type, n);
    const krill_array xs = store(s->b_place, s->type, n, x), ys = store(s->x_place, s->type, n, y);
    const krill_array z = poisoned(s->x_place, s->type, n);
    EXPECT_SUCCESS(krill_elementwise(context, KRILL_ADD, n, xs, ys, z));
    EXPECT(holds(z, n, scaled_sum(n, 1, x, 1, y)));
    EXPECT_SUCCESS(krill_elementwise(context, KRILL_SUBTRACT, n, xs, ys, z));
    EXPECT(holds(z, n, scaled_sum(n, 1, x, -1, y)));
    EXPECT_SUCCESS(krill_elementwise(context, KRILL_MULTIPLY, n, xs, ys, z));
    EXPECT_SUCCESS(krill_elementwise(context, KRILL_DIVIDE, n, xs, ys, ys));
    const number *products = load(z), *quotients = load(ys);
    int64_t wrong = 0;
    for (int64_t i = 0; i < n; i++)
        wrong += products[i] != x[i] * y[i] ||
                 !(cabsl(quotients[i] * y[i] - x[i]) <= 4 * epsilon_of(s->type) * cabsl(x[i]));
    EXPECT(wrong == 0);
}

static void elementwise_arithmetic_is_right(const setting *s) {
    for_each_length(s, check_elementwise);
}

static void check_reductions(const setting *s, krill_context *context, int64_t n) {
    uint64_t seed = (uint64_t)n;
    const number *x = random_vector(&seed, s->type, n), *y = random_vector(&seed, s->type, n);
    const krill_array xs = store(s->b_place, s->type, n, x);
    const krill_array ys = store(s->matrix_place, s->type, n, y);
    number plain = 0, conjugated = 0, sum = 0;
    long double moduli = 0, largest = 0;
    for (int64_t i = 0; i < n; i++) {
        plain += x[i] * y[i];
        conjugated += conjl(x[i]) * y[i];
        sum += x[i];
        moduli += cabsl(x[i]);
        largest = fmaxl(largest, cabsl(x[i]));
    }
    const krill_array result = poisoned(s->x_place, s->type, 1);
    EXPECT_SUCCESS(krill_dot(context, KRILL_AS_IS, n, xs, ys, result));
    EXPECT(*load(result) == rounded(s->type, plain));
    EXPECT_SUCCESS(krill_dot(context, KRILL_CONJUGATE, n, xs, ys, result));
    EXPECT(*load(result) == rounded(s->type, conjugated));
    EXPECT_SUCCESS(krill_sum(context, n, xs, result));
    EXPECT(*load(result) == rounded(s->type, sum));

    const krill_array size = poisoned(s->x_place, real_type(s->type), 1);
    EXPECT_SUCCESS(krill_norm(context, KRILL_NORM_1, n, xs, size));
    EXPECT(is_near(size, moduli, moduli * sqrtl((long double)n)));
    EXPECT_SUCCESS(krill_norm(context, KRILL_NORM_2, n, xs, size));
    EXPECT(is_near(size, norm(n, x), norm(n, x)));
    EXPECT_SUCCESS(krill_norm(context, KRILL_NORM_MAX, n, xs, size));
    EXPECT(is_near(size, largest, largest));
}

static void reductions_are_right(const setting *s) {
    for_each_length(s, check_reductions);
}

static void norms_survive_extreme_scales(const setting *s) {
    krill_context *context = context_for(s, NULL);
    const bool single = real_type(s->type) == KRILL_REAL32;
    const long double scales[] = {single ? 1e30L : 1e160L, single ? 1e-30L : 1e-170L,
                                  single ? 0x1p125L : 0x1p1021L, single ? 0x1p-149L : 0x1p-1074L};
    const krill_array result = poisoned(s->x_place, real_type(s->type), 1);
    for (int k = 0; k < COUNT(scales); k++) {
        const number *x = scaled(2, VECTOR(3, is_complex(s->type) ? 4 * I : 4), scales[k]);
        EXPECT_SUCCESS(
            krill_norm(context, KRILL_NORM_2, 2, store(s->b_place, s->type, 2, x), result));
        EXPECT(is_near(result, 5 * scales[k], 5 * scales[k]));
        const number *one = scaled(1, VECTOR(is_complex(s->type) ? 3 - 4 * I : -5), scales[k]);
        const krill_array stored = store(s->b_place, s->type, 1, one);
        EXPECT_SUCCESS(krill_norm(context, KRILL_NORM_1, 1, stored, result));
        EXPECT(is_near(result, 5 * scales[k], 5 * scales[k]));
        EXPECT_SUCCESS(krill_norm(context, KRILL_NORM_MAX, 1, stored, result));
        EXPECT(is_near(result, 5 * scales[k], 5 * scales[k]));
    }
}

static void norms_keep_nan_and_infinity(const setting *s) {
    enum { N = 700 };
    krill_context *context = context_for(s, NULL);
    const krill_array result = poisoned(s->x_place, real_type(s->type), 1);
    number *x = constant_vector(N, 1);
    x[3] = -INFINITY;
    const krill_array infinite = store(s->b_place, s->type, N, x);
    x[600] = nan_beside(s->type, INFINITY);
    const krill_array invalid = store(s->b_place, s->type, N, x);
    for (int32_t kind = KRILL_NORM_1; kind <= KRILL_NORM_MAX; kind++) {
        EXPECT_SUCCESS(krill_norm(context, kind, N, infinite, result));
        EXPECT(creall(*load(result)) == INFINITY);
        EXPECT_SUCCESS(krill_norm(context, kind, N, invalid, result));
        EXPECT(isnan(creall(*load(result))));
    }
}

static void views_may_have_gaps(const setting *s) {
    krill_context *context = context_for(s, NULL);
    const krill_array x = store(s->b_place, s->type, 3, VECTOR(1, 2, 3));
    const krill_array whole = store(s->x_place, s->type, 5, VECTOR(10, 20, 30, 40, 50));
    const krill_array y = reversed_half(whole), result = poisoned(s->x_place, s->type, 2);
    const int32_t two = 2;
    EXPECT_SUCCESS(krill_axpy(context, 3, KRILL_SCALAR(&two), x, y, y));
    EXPECT(holds(whole, 5, VECTOR(16, 20, 34, 40, 52)));
    EXPECT_SUCCESS(krill_dot(context, KRILL_AS_IS, 2, x, y, result));
    EXPECT(holds(result, 1, VECTOR(120)) && isnan(creall(load(result)[1])));
}

static void bad_arguments_are_refused(const setting *s) {
    krill_context *context = context_for(s, NULL);
    const krill_array x = store(s->b_place, KRILL_REAL64, 2, VECTOR(1, 2));
    const krill_array y = store(s->x_place, KRILL_REAL64, 2, VECTOR(3, 4));
    const krill_array a = one(HOST, KRILL_REAL32, 2), integers = blank_array(KRILL_INT32, 2);
    const krill_array null = krill_array_of(NULL, KRILL_REAL64, 2);
    EXPECT_ERROR(krill_scale(NULL, 2, a, x, y), KRILL_ERROR_NULL, "context");
    EXPECT_ERROR(krill_scale(context, -1, a, x, y), KRILL_ERROR_SIZE, "n is negative");
    EXPECT_ERROR(krill_scale(context, 2, null, x, y), KRILL_ERROR_NULL, "alpha");
    EXPECT_ERROR(krill_axpy(context, 3, a, x, y, y), KRILL_ERROR_LENGTH, "x has 2");
    EXPECT_ERROR(krill_axpy(context, 2, a, x, null, y), KRILL_ERROR_NULL, "y is null");
    EXPECT_ERROR(krill_axpy(context, 2, a, x, y, integers), KRILL_ERROR_TYPE, "z is int32");
    EXPECT_ERROR(krill_axpby(context, 2, a, x, one(HOST, KRILL_COMPLEX64, I), y, y),
                 KRILL_ERROR_TYPE, "beta has an imaginary part");
    EXPECT_ERROR(krill_elementwise(context, 0, 2, x, y, y), KRILL_ERROR_OPTION, "divide");
    EXPECT_ERROR(krill_elementwise(context, KRILL_ADD, 2, integers, integers, y), KRILL_ERROR_TYPE,
                 "x is int32");
    EXPECT_ERROR(krill_dot(context, KRILL_TRANSPOSE, 2, x, x, y), KRILL_ERROR_OPTION, "CONJUGATE");
    EXPECT_ERROR(krill_dot(context, KRILL_AS_IS, 2, x, y, a), KRILL_ERROR_TYPE, "result");
    EXPECT_ERROR(krill_sum(context, 2, x, null), KRILL_ERROR_NULL, "result");
    EXPECT_ERROR(krill_norm(context, 4, 2, x, y), KRILL_ERROR_OPTION, "max");
    EXPECT_ERROR(krill_norm(context, KRILL_NORM_1, 3, x, y), KRILL_ERROR_LENGTH, "x has 2");
    EXPECT_SUCCESS(krill_axpy(context, 0, a, null, null, null));
    EXPECT(holds(y, 2, VECTOR(3, 4)));
}

int main(void) {
    static const test tests[] = {TEST(combinations_are_right, ALL_SETTINGS),
                                 TEST(what_zero_multiplies_is_not_read, EVERY_TYPE),
                                 TEST(elementwise_arithmetic_is_right, ALL_SETTINGS),
                                 TEST(reductions_are_right, EVERY_TYPE),
                                 TEST(norms_survive_extreme_scales, EVERY_TYPE),
                                 TEST(norms_keep_nan_and_infinity, EVERY_TYPE),
                                 TEST(views_may_have_gaps, EVERY_TYPE),
                                 TEST(bad_arguments_are_refused, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
