/* Fill, gather and scatter, of values and of integers. */
#include "tests/kernels/harness/vectors.h"

static void check_moves_of(const setting *s, krill_context *context, int32_t type, int64_t n) {
    uint64_t seed = (uint64_t)n;
    const int64_t length = n / 2 + 1; /* so that indices repeat, and some elements have none */
    const number *at = random_integers(&seed, n, s->base, length - 1 + s->base);
    const krill_array indices = store(s->matrix_place, s->column_type, n, at);
    const number *x =
        type == s->type ? random_vector(&seed, type, n) : random_integers(&seed, n, -9999, 9999);
    const number filler = type == s->type ? random_value(&seed, type) : -5;

    const krill_array y = poisoned(s->x_place, type, length);
    number *scattered = constant_vector(length, filler);
    EXPECT_SUCCESS(krill_fill(context, length, store(s->b_place, type, 1, &filler), y));
    EXPECT(holds(y, length, scattered));

    for (int64_t i = 0; i < n; i++) scattered[(int64_t)creall(at[i]) - s->base] = x[i];
    EXPECT_SUCCESS(
        krill_scatter(context, n, indices, s->base, length, store(s->b_place, type, n, x), y));
    EXPECT(holds(y, length, scattered));

    const krill_array z = poisoned(s->b_place, type, n);
    number *gathered = SCRATCH(number, n);
    for (int64_t i = 0; i < n; i++) gathered[i] = scattered[(int64_t)creall(at[i]) - s->base];
    EXPECT_SUCCESS(krill_gather(context, n, indices, s->base, length, y, z));
    EXPECT(holds(z, n, gathered));
}

static void check_moves(const setting *s, krill_context *context, int64_t n) {
    check_moves_of(s, context, s->type, n);
    check_moves_of(s, context, s->row_type, n);
}

static void elements_move_and_the_last_duplicate_wins(const setting *s) {
    for_each_length(s, check_moves);
}

static void one_target_takes_the_last_of_many(const setting *s) {
    const int64_t n = tap_small() ? 2000 : 1000000;
    krill_context *context = context_for(s, NULL);
    const krill_array x = copied_to(DEVICE, blank_array(KRILL_INT32, n));
    const krill_array zeros = copied_to(DEVICE, x), y = poisoned(DEVICE, KRILL_INT32, 2);
    EXPECT_SUCCESS(krill_identity_permutation(context, n, 1, x));
    EXPECT_SUCCESS(krill_scatter(context, n, zeros, 0, 2, x, y));
    EXPECT(holds(y, 2, VECTOR((long double)n, -77)));
}

static void fill_converts_its_value_and_keeps_integers_exact(const setting *s) {
    krill_context *context = context_for(s, NULL);
    const krill_array wide = poisoned(s->x_place, KRILL_INT64, 3);
    const krill_array narrow = poisoned(s->x_place, KRILL_INT32, 3);
    const krill_array values = poisoned(s->x_place, KRILL_COMPLEX64, 3);
    const int64_t large = INT64_MAX - 2, least = INT32_MIN;
    const int32_t small = -3;
    const double half = 0.5;
    EXPECT_SUCCESS(krill_fill(context, 3, KRILL_SCALAR(&small), wide));
    EXPECT_SUCCESS(krill_fill(context, 2, KRILL_SCALAR(&large), reversed_half(wide)));
    EXPECT(holds(wide, 3, VECTOR((long double)large, -3, (long double)large)));
    EXPECT_SUCCESS(krill_fill(context, 2, KRILL_SCALAR(&least), narrow));
    EXPECT_ERROR(krill_fill(context, 3, KRILL_SCALAR(&large), narrow), KRILL_ERROR_TOO_LARGE,
                 "int32");
    EXPECT_ERROR(krill_fill(context, 3, KRILL_SCALAR(&half), narrow), KRILL_ERROR_TYPE, "real64");
    EXPECT_ERROR(krill_fill(context, 4, KRILL_SCALAR(&small), narrow), KRILL_ERROR_LENGTH, "x");
    EXPECT(holds(narrow, 3, VECTOR(INT32_MIN, INT32_MIN, -77)));
    EXPECT_SUCCESS(krill_fill(context, 3, KRILL_SCALAR(&half), values));
    EXPECT(holds(values, 3, VECTOR(0.5, 0.5, 0.5)));
}

static void bad_indices_and_arguments_are_refused(const setting *s) {
    krill_context *context = context_for(s, "check=always");
    const krill_array indices = store(s->matrix_place, s->column_type, 3, VECTOR(1, 3, 0));
    const krill_array x = store(s->b_place, s->type, 3, VECTOR(1, 2, 3));
    const krill_array y = store(s->x_place, s->type, 3, VECTOR(4, 5, 6));
    for (int scatters = 0; scatters < 2; scatters++) {
        __typeof__(krill_gather) *const move = scatters ? krill_scatter : krill_gather;
        EXPECT_ERROR(move(context, 3, indices, 0, 3, x, y), KRILL_ERROR_INDEX,
                     "index 1 is 3, outside 0 to 2");
        EXPECT_ERROR(move(context, 3, indices, 1, 3, x, y), KRILL_ERROR_INDEX, "index 3 is 0");
        EXPECT_ERROR(move(context, 1, indices, 1, 0, x, y), KRILL_ERROR_INDEX, "index 1 is 1");
        EXPECT_ERROR(move(context, 2, indices, 2, 3, x, y), KRILL_ERROR_OPTION, "base 2");
        EXPECT_ERROR(move(context, 2, indices, 1, -3, x, y), KRILL_ERROR_SIZE, "length");
        EXPECT_ERROR(move(context, 2, indices, 1, 4, x, y), KRILL_ERROR_LENGTH, "needs 4");
        EXPECT_ERROR(move(context, 2, x, 1, 3, x, y), KRILL_ERROR_TYPE, "indices");
        EXPECT_ERROR(move(context, 2, indices, 1, 3, krill_array_of(NULL, s->type, 3), y),
                     KRILL_ERROR_NULL, "x");
    }
    EXPECT(holds(y, 3, VECTOR(4, 5, 6)));
}

int main(void) {
    static const test tests[] = {
        TEST(elements_move_and_the_last_duplicate_wins, EVERY_TYPE),
        TEST(one_target_takes_the_last_of_many, ONE_SETTING),
        TEST(fill_converts_its_value_and_keeps_integers_exact, ONE_SETTING),
        TEST(bad_indices_and_arguments_are_refused, ALL_SETTINGS)};
    return run_tests(tests, COUNT(tests));
}
