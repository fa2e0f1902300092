/* precond=jacobi with block=N. */
#include "tests/support/trial.h"

#include <math.h>

static matrix *diagonal_blocks(const matrix *a, int64_t block) {
    matrix *blocks = empty_matrix(a->n, a->count);
    for (const entry *e = a->entries; e < a->entries + a->count; e++)
        if (e->row / block == e->column / block) add_entry(blocks, e->row, e->column, e->value);
    return blocks;
}

static bool inverts_blocks(trial *t, int64_t block) {
    const int64_t n = t->a->n;
    const number *x = vector_for(t->s, n, 1);
    const number *y = applied(t, krill_solver_precondition, x);
    return distance(n, multiply(diagonal_blocks(t->a, block), y), x) <=
           16 * sqrtl((long double)block) * epsilon_of(t->s->type) * norm(n, x);
}

static void blocks_of_any_size_are_inverted(const setting *s) {
    static const int blocks[] = {2, 3, 7, 70};
    const matrix *a = filled(s, mesh_pattern(tap_small() ? 420 : 2100), GENERAL);
    for (int k = 0; k < COUNT(blocks); k += tap_small() && s->type != KRILL_REAL64 ? 4 : 1) {
        describe_step(text("block %d", blocks[k]));
        trial *t = set_up(s, a, text("method=bicgstab precond=jacobi block=%d", blocks[k]));
        EXPECT(inverts_blocks(t, blocks[k]));
        EXPECT(converges(t) && ran(t, "bicgstab", "jacobi"));
    }
}

/* Each row moves up by one within its block, which leaves a zero on the diagonal. */
static void blocks_are_pivoted(const setting *s) {
    const int64_t block = 4, n = 260;
    matrix *a = filled(s, chain_pattern(n), GENERAL);
    for (entry *e = a->entries; e < a->entries + a->count; e++)
        e->row = e->row / block * block + (e->row + block - 1) % block;
    trial *t = set_up(s, a, "method=gmres precond=jacobi block=4");
    EXPECT(inverts_blocks(t, block));
    EXPECT(converges(t));
}

static void one_block_is_the_inverse_of_either_sign(const setting *s) {
    for (int sign = -1; sign <= 1; sign += 2) {
        trial *t =
            set_up(s, tridiagonal(3, -sign, 2 * sign, -sign), "method=cg precond=jacobi block=3");
        EXPECT(finds(t, one_two_three, NULL) && t->report.iterations == 1);
    }
}

static void updates_refresh_the_blocks_in_the_same_memory(const setting *s) {
    const matrix *pattern = mesh_pattern(300);
    trial *t = set_up(s, filled(s, pattern, HERMITIAN),
                      "method=cg precond=jacobi block=3 reuse=refresh max_blocks=1");
    int64_t peak = 0;
    for (uint64_t round = 1; round <= 3; round++) {
        EXPECT_SUCCESS(
            try_update(t, with_values(pattern, is_complex(s->type), HERMITIAN, round), NULL));
        EXPECT(inverts_blocks(t, 3) && converges(t));
        EXPECT(round == 1 || t->report.peak_bytes == peak);
        peak = t->report.peak_bytes;
    }
}

static void badly_scaled_blocks_are_not_singular(const setting *s) {
    const long double tiny = 0x1p-60L;
    trial *t = set_up(s, dense(2, VECTOR(2, tiny, tiny, tiny * tiny)), "precond=jacobi block=2");
    const number *y = applied(t, krill_solver_precondition, VECTOR(3, 2 * tiny));
    EXPECT(y[0] == 1 && y[1] == 1 / tiny);
}

static void a_singular_block_is_refused_by_its_rows(const setting *s) {
    matrix *a = copy_matrix(tridiagonal(6, 0, 1, 0), 9);
    a->count = 3;
    for (int k = 0; k < 9; k++) add_entry(a, 3 + k / 3, 3 + k % 3, (k + 1) / 10.0L);
    const char *options = "method=gmres precond=jacobi block=3";
    const char *rows = text("rows %d to %d", 3 + s->base, 5 + s->base);
    trial *t = new_trial(s);
    EXPECT_ERROR(try_setup(t, a, options), KRILL_ERROR_VALUE, rows);

    matrix *regular = copy_matrix(a, 0);
    regular->entries[3].value = 2;
    EXPECT_SUCCESS(try_setup(t, regular, options));
    EXPECT_ERROR(try_update(t, a, NULL), KRILL_ERROR_VALUE, rows);
    EXPECT(converges(t));
}

static void the_block_must_divide_the_rows(const setting *s) {
    EXPECT_ERROR(try_setup(new_trial(s), small_symmetric(), "precond=jacobi block=2"),
                 KRILL_ERROR_SIZE, "block=2");
    trial *t = set_up(s, empty_matrix(0, 0), "precond=jacobi block=2");
    EXPECT(converges(t));
}

int main(void) {
    static const test tests[] = {TEST(blocks_of_any_size_are_inverted, EVERY_TYPE),
                                 TEST(blocks_are_pivoted, EVERY_TYPE),
                                 TEST(one_block_is_the_inverse_of_either_sign, ALL_SETTINGS),
                                 TEST(updates_refresh_the_blocks_in_the_same_memory, ALL_SETTINGS),
                                 TEST(badly_scaled_blocks_are_not_singular, EVERY_TYPE),
                                 TEST(a_singular_block_is_refused_by_its_rows, ALL_SETTINGS),
                                 TEST(the_block_must_divide_the_rows, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
