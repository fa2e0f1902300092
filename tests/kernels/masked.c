/* The masked product, against serial dot products. */
#include "tests/kernels/harness/results.h"

#include <math.h>

static const storage csr = {KRILL_CSR, 1, 0, 0};
static const storage layouts[] = {{KRILL_DENSE, 1, KRILL_COLUMN_MAJOR, 0},
                                  {KRILL_DENSE, 1, KRILL_ROW_MAJOR, 2},
                                  {KRILL_DENSE, 1, KRILL_COLUMN_MAJOR, 3}};

typedef struct problem {
    const sparse *left, *right, *pattern; /* the first two have every element, row after row */
    krill_matrix a, b, mask;
} problem;

static const sparse *random_dense(uint64_t *seed, int32_t type, int64_t rows, int64_t cols) {
    int64_t *lengths = SCRATCH(int64_t, rows);
    for (int64_t i = 0; i < rows; i++) lengths[i] = cols;
    return with_row_lengths(seed, type, rows, cols, lengths);
}

/* `layout` counts through the pairs of layouts. */
static problem problem_on(const setting *s, const sparse *mask, int64_t depth, int layout) {
    uint64_t seed = (uint64_t)depth;
    problem made = {.left = random_dense(&seed, s->type, depth, mask->rows),
                    .right = random_dense(&seed, s->type, depth, mask->cols),
                    .pattern = mask,
                    .mask = stored_as(s, mask, csr)};
    made.a = stored_as(s, made.left, layouts[layout % COUNT(layouts)]);
    made.b = stored_as(s, made.right, layouts[layout / COUNT(layouts) % COUNT(layouts)]);
    return made;
}

static expected serial_masked_product(const problem *p, int32_t kind) {
    const sparse *mask = p->pattern;
    sparse *c = SCRATCH(sparse, 1);
    int64_t *terms = SCRATCH(int64_t, mask->count);
    *c = (sparse){mask->rows, mask->cols, 0, SCRATCH(entry, mask->count)};
    for (int64_t k = 0; k < mask->count; k++) {
        entry e = mask->entries[k];
        if (kind == KRILL_MASK_VALUED && e.value == 0) continue;
        e.value = 0;
        for (int64_t d = 0; d < p->left->rows; d++)
            e.value += conjl(p->left->entries[d * mask->rows + e.row].value) *
                       p->right->entries[d * mask->cols + e.column].value;
        terms[c->count] = p->left->rows;
        c->entries[c->count++] = e;
    }
    return (expected){c, terms};
}

/* C has another base than the mask. */
static krill_matrix expect_product(krill_context *context, const setting *s, const problem *p,
                                   int32_t kind) {
    setting other = *s;
    other.base = 1 - s->base;
    krill_matrix c = uncounted(&other, p->mask.rows, p->mask.cols);
    EXPECT_SUCCESS(krill_masked_product_count(context, &p->mask, kind, &c));
    const krill_array counted = c.row;
    c.row = uncounted(&other, c.rows, c.cols).row;
    give_room(s, &c);
    EXPECT_SUCCESS(krill_masked_product(context, &p->a, &p->b, &p->mask, kind, &c));
    EXPECT(same_bits(counted, c.row));
    expect_result(&c, serial_masked_product(p, kind));
    return c;
}

static sparse *with_zeros(uint64_t *seed, sparse *mask) {
    for (int64_t k = 0; k < mask->count; k++)
        if (random_below(seed, 3) == 0) mask->entries[k].value = 0;
    return mask;
}

static void equals_the_serial_masked_product(const setting *s) {
    static const int64_t depths[] = {64, 0, 9, 1, 7, 33, 8, 65, 130, 63, 16};
    krill_context *context = context_for(s, NULL);
    uint64_t seed = 1;
    for (int round = 0; round < (tap_small() ? 1 : 9) * COUNT(depths); round++) {
        describe_step(text("round %d", round));
        const int64_t m = 1 + random_below(&seed, 40), n = 1 + random_below(&seed, 30);
        const sparse *mask = with_zeros(&seed, random_sparse(&seed, s->type, m, n, 1 + round % 25));
        const problem p = problem_on(s, mask, depths[round % COUNT(depths)], round);
        expect_product(context, s, &p, round % 2);
    }
}

static void rows_of_every_length(const setting *s) {
    const int64_t longest = tap_small() ? 2500 : 70000;
    const int64_t lengths[] = {0, 31, 32, 33, 0, 0, 63, 64, 65, longest, 129, 1, 0};
    uint64_t seed = 2;
    sparse *mask = with_row_lengths(&seed, s->type, COUNT(lengths), longest, lengths);
    for (int kind = KRILL_MASK_STRUCTURAL; kind <= KRILL_MASK_VALUED; kind++) {
        const problem p = problem_on(s, with_zeros(&seed, mask), kind ? 2 : 8, 0);
        const krill_matrix c = expect_product(context_for(s, NULL), s, &p, kind);
        const krill_matrix clamped = expect_product(context_for(s, "max_blocks=2"), s, &p, kind);
        EXPECT(same_bits(c.values, clamped.values));
    }
}

static void sizes_on_either_side_of_a_block(const setting *s) {
    static const int64_t sizes[] = {0, 1, 255, 256, 257};
    krill_context *context = context_for(s, NULL);
    uint64_t seed = 3;
    for (int z = 0; z < COUNT(sizes); z++)
        for (int kind = KRILL_MASK_STRUCTURAL; kind <= KRILL_MASK_VALUED; kind++) {
            const sparse *mask =
                random_dense(&seed, s->type, kind ? sizes[z] : 1, kind ? 1 : sizes[z]);
            const problem p = problem_on(s, mask, 8, 0);
            expect_product(context, s, &p, kind);
        }
}

static void a_structural_mask_can_be_shared(const setting *s) {
    sparse mask = {2, 3, 4, (entry[]){{0, 2, 0}, {0, 0, 0}, {0, 2, 0}, {1, 1, 0}}};
    problem p = problem_on(s, &mask, 9, 0);
    p.mask.values = krill_no_array();
    krill_matrix c = p.mask;
    c.values = store(s->x_place, s->type, 4, constant_vector(4, NAN));
    krill_context *context = context_for(s, NULL);
    EXPECT_SUCCESS(krill_masked_product(context, &p.a, &p.b, &p.mask, KRILL_MASK_STRUCTURAL, &c));
    expect_result(&c, serial_masked_product(&p, KRILL_MASK_STRUCTURAL));
}

static void mask_values_may_be_of_any_type(const setting *s) {
    krill_context *context = context_for(s, NULL);
    for (int32_t type = KRILL_REAL32; type <= KRILL_INT64; type++) {
        const number odd = is_complex(type) ? I : type == KRILL_INT64 ? 0x1p32L : -1;
        const number values[] = {-0.0L, odd, 0, type < KRILL_INT32 ? NAN : 5};
        sparse mask = {2, 2, 4, (entry[]){{0, 0, 0}, {0, 1, 1}, {1, 0, 0}, {1, 1, 1}}};
        problem p = problem_on(s, &mask, 3, 0);
        p.mask.values = store(s->matrix_place, type, 4, values);
        EXPECT(expect_product(context, s, &p, KRILL_MASK_VALUED).entries == 2);
    }
}

/* The arrays are exactly as long as C says, so a sanitizer sees any access past them. */
static void a_wrong_count_is_refused(const setting *s) {
    krill_context *checking = context_for(s, "check=always");
    krill_context *trusting = context_for(s, "check=never");
    uint64_t seed = 4;
    const sparse *mask = with_zeros(&seed, random_sparse(&seed, s->type, 20, 20, 9));
    for (int fault = 0; fault < 4; fault++) {
        const problem p = problem_on(s, mask, fault / 2 ? 8 : 2, 0);
        krill_matrix c = expect_product(checking, s, &p, KRILL_MASK_VALUED);
        c.entries += fault % 2 ? 3 : -3;
        give_room(s, &c);
        EXPECT_ERROR(krill_masked_product(checking, &p.a, &p.b, &p.mask, KRILL_MASK_VALUED, &c),
                     KRILL_ERROR_SIZE, "the mask gives it");
        EXPECT_ERROR(krill_masked_product(trusting, &p.a, &p.b, &p.mask, KRILL_MASK_STRUCTURAL, &c),
                     KRILL_ERROR_SIZE, "the mask gives it");
        EXPECT_SUCCESS(krill_masked_product(trusting, &p.a, &p.b, &p.mask, KRILL_MASK_VALUED, &c));
        EXPECT_SUCCESS(krill_synchronize(trusting));
    }
}

static void each_fault_has_its_status(const setting *s) {
    enum { VALUED = KRILL_MASK_VALUED };
    krill_context *context = context_for(s, "check=always");
    uint64_t seed = 5;
    const problem p = problem_on(s, random_dense(&seed, s->type, 2, 2), 3, 0);
    const krill_matrix *a = &p.a, *b = &p.b, *mask = &p.mask;
    krill_matrix c = expect_product(context, s, &p, VALUED);
    const krill_array before = copied_to(HOST, c.values);
    EXPECT_ERROR(krill_masked_product(context, a, b, mask, 2, &c), KRILL_ERROR_OPTION, "valued");
    EXPECT_ERROR(krill_masked_product_count(context, NULL, VALUED, &c), KRILL_ERROR_NULL, "mask");
    EXPECT_ERROR(krill_masked_product(context, mask, b, mask, VALUED, &c), KRILL_ERROR_TYPE, "CSR");
    EXPECT_ERROR(krill_masked_product(context, a, b, mask, VALUED, mask), KRILL_ERROR_VALUE,
                 "share");
    krill_matrix bad = *b;
    bad.rows = 2;
    EXPECT_ERROR(krill_masked_product(context, a, &bad, mask, VALUED, &c), KRILL_ERROR_SIZE,
                 "B is 2 by 2 but must be 3 by 2");
    bad = *b;
    bad.values.type = KRILL_REAL32;
    EXPECT_ERROR(krill_masked_product(context, a, &bad, mask, VALUED, &c), KRILL_ERROR_TYPE,
                 "real32");
    bad = *mask;
    bad.values.extent[0]--;
    EXPECT_ERROR(krill_masked_product_count(context, &bad, VALUED, &c), KRILL_ERROR_LENGTH,
                 "values of the mask");
    bad = *mask;
    bad.column = store(HOST, s->column_type, 4, VECTOR(1, 1, 9, 1));
    EXPECT_ERROR(krill_masked_product(context, a, b, &bad, VALUED, &c), KRILL_ERROR_INDEX,
                 "in the mask");
    bad = c;
    bad.row = mask->row;
    EXPECT_ERROR(krill_masked_product(context, a, b, mask, KRILL_MASK_STRUCTURAL, &bad),
                 KRILL_ERROR_VALUE, "base");
    EXPECT(same_bits(before, c.values));
}

int main(void) {
    static const test tests[] = {TEST(equals_the_serial_masked_product, EVERY_TYPE),
                                 TEST(rows_of_every_length, DOUBLE_PRECISION),
                                 TEST(sizes_on_either_side_of_a_block, ALL_SETTINGS),
                                 TEST(a_structural_mask_can_be_shared, ALL_SETTINGS),
                                 TEST(mask_values_may_be_of_any_type, ALL_SETTINGS),
                                 TEST(a_wrong_count_is_refused, ALL_SETTINGS),
                                 TEST(each_fault_has_its_status, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
