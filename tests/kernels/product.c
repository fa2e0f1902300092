/* krill_mv and krill_mm against serial products, in every format. */
#include "tests/kernels/harness/matrices.h"
#include "tests/support/threads.h"

#include <math.h>
#include <string.h>

enum { OPERATIONS = KRILL_ADJOINT + KRILL_EXTENDED + 1, AS_VECTOR = -1, UNTOUCHED = 77 };

static const storage csr = {KRILL_CSR, 1, 0, 0}, csc = {KRILL_CSC, 1, 0, 0},
                     coo = {KRILL_COO, 1, 0, 0};

static storage bsr(int32_t block, int32_t order) {
    return (storage){KRILL_BSR, block, order, 0};
}

/* One call. */
typedef struct trial {
    storage how;
    int32_t operation;
    int64_t width; /* of B and C, or AS_VECTOR for krill_mv */
    int32_t b_order, c_order, gap;
    bool without_beta; /* beta = 0, and the result starts as NaN */
} trial;

/* A dense matrix and the gaps between its lines. */
typedef struct panel {
    int64_t rows, cols, leading, span;
    int32_t order;
    number *elements;
} panel;

static number *element(const panel *p, int64_t i, int64_t j) {
    return &p->elements[p->order == KRILL_ROW_MAJOR ? i * p->leading + j : j * p->leading + i];
}

/* With no seed, all NaN. */
static panel make_panel(uint64_t *seed, int32_t type, int64_t rows, int64_t cols, int32_t order,
                        int32_t gap) {
    const int64_t along = order == KRILL_ROW_MAJOR ? cols : rows;
    const int64_t span = rows && cols ? (along + gap) * (rows + cols - along) - gap : 0;
    const panel p = {rows, cols, along + gap, span, order, constant_vector(span, UNTOUCHED)};
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < cols; j++)
            *element(&p, i, j) = seed ? random_value(seed, type) : NAN;
    return p;
}

static krill_matrix stored_panel(place where, int32_t type, const panel *p) {
    return krill_dense_matrix(p->rows, p->cols, p->order, p->leading,
                              store(where, type, p->span, p->elements));
}

static long double size_of(number a) {
    return fabsl(creall(a)) + fabsl(cimagl(a));
}

/* The reference is exact, since the values have few bits. Extended sums round only once. */
static bool matches(const setting *s, const trial *t, const sparse *op, number alpha,
                    const panel *b, number beta, const panel *c, number *after) {
    panel found = *c;
    found.elements = after;
    for (int64_t j = 0; j < c->cols; j++)
        for (int64_t i = 0, k = 0; i < c->rows; i++) {
            number sum = 0;
            long double size = 0;
            int64_t terms = 4;
            for (; k < op->count && op->entries[k].row == i; k++, terms++) {
                const number term = op->entries[k].value * *element(b, op->entries[k].column, j);
                sum += term;
                size += size_of(term);
            }
            const number kept = t->without_beta ? 0 : beta * *element(c, i, j);
            const number wanted = alpha * sum + kept;
            const long double bound = t->operation & KRILL_EXTENDED
                                          ? size_of(wanted)
                                          : terms * (size_of(alpha) * size + size_of(kept));
            if (!(size_of(*element(&found, i, j) - wanted) <= epsilon_of(s->type) * bound))
                return false;
            *element(&found, i, j) = UNTOUCHED;
        }
    for (int64_t at = 0; at < c->span; at++)
        if (after[at] != UNTOUCHED) return false;
    return true;
}

/* Returns the result, which is the same for the same trial. */
static krill_array expect_product(const setting *s, krill_context *context, const sparse *a,
                                  trial t) {
    describe_step(text("%d by %d, format %d, block %d, order %d, operation %d, width %d",
                       (int)a->rows, (int)a->cols, t.how.format, t.how.block, t.how.order,
                       t.operation, (int)t.width));
    uint64_t seed = 7;
    const sparse *op = operated(a, t.operation);
    const int64_t width = t.width == AS_VECTOR ? 1 : t.width;
    const number alpha = random_value(&seed, s->type);
    const number beta = t.without_beta ? 0 : random_value(&seed, s->type);
    const panel b = make_panel(&seed, s->type, op->cols, width, t.b_order, t.gap);
    const panel c =
        make_panel(t.without_beta ? NULL : &seed, s->type, op->rows, width, t.c_order, t.gap);
    const krill_array alpha_given = store(s->b_place, s->type, 1, &alpha);
    const krill_array beta_given = store(s->x_place, s->type, 1, &beta);
    const krill_matrix a_given = stored_as(s, a, t.how);
    const krill_matrix b_given = stored_panel(s->b_place, s->type, &b);
    const krill_matrix c_given = stored_panel(s->x_place, s->type, &c);
    EXPECT_SUCCESS(t.width == AS_VECTOR ? krill_mv(context, t.operation, alpha_given, &a_given,
                                                   b_given.values, beta_given, c_given.values)
                                        : krill_mm(context, t.operation, alpha_given, &a_given,
                                                   &b_given, beta_given, &c_given));
    EXPECT(matches(s, &t, op, alpha, &b, beta, &c, load(c_given.values)));
    return c_given.values;
}

static trial mv(storage how, int32_t operation) {
    return (trial){.how = how, .operation = operation, .width = AS_VECTOR};
}

static trial mm(storage how, int32_t operation, int64_t width, int32_t order) {
    return (trial){how, operation, width, order, order, 0, false};
}

/* The same sum of entries, shuffled, and some of them split in two. */
static sparse *disturbed(uint64_t *seed, const sparse *a) {
    sparse *b = SCRATCH(sparse, 1);
    *b = (sparse){a->rows, a->cols, 0, SCRATCH(entry, 2 * a->count)};
    for (int64_t k = 0; k < a->count; k++) {
        entry e = a->entries[k];
        const int64_t copies = 1 + (random_below(seed, 4) == 0);
        e.value /= (long double)copies;
        for (int64_t copy = 0; copy < copies; copy++, b->count++) {
            const int64_t other = random_below(seed, b->count + 1);
            b->entries[b->count] = b->entries[other];
            b->entries[other] = e;
        }
    }
    return b;
}

static int32_t pick(uint64_t *seed, int32_t choices) {
    return (int32_t)random_below(seed, choices);
}

/* Each operation meets each format, with all else drawn at random. */
static void run_random_trials(const setting *s, bool on_vectors) {
    krill_context *context = context_for(s, NULL);
    uint64_t seed = 11 + (uint64_t)s->type;
    for (int32_t round = 0; round < (tap_small() ? 4 : 8 * OPERATIONS); round++) {
        const storage storages[] = {csr, csc, coo, bsr(1 + pick(&seed, 5), pick(&seed, 2))};
        const int64_t rows = pick(&seed, tap_small() ? 40 : 150), cols = pick(&seed, 90);
        const sparse *a = random_sparse(&seed, s->type, rows, cols, pick(&seed, 40));
        const int32_t operation = (tap_small() ? round + 2 * s->type + 1 : round / 4) % OPERATIONS;
        trial t = mv(storages[round % 4], operation);
        t.without_beta = pick(&seed, 2);
        if (!on_vectors) {
            t.width = pick(&seed, tap_small() ? 4 : 10);
            t.b_order = pick(&seed, 2);
            t.c_order = pick(&seed, 2);
            t.gap = pick(&seed, 3);
        }
        expect_product(s, context, pick(&seed, 2) ? disturbed(&seed, a) : a, t);
    }
}

static void random_vector_products(const setting *s) {
    run_random_trials(s, true);
}

static void random_matrix_products(const setting *s) {
    run_random_trials(s, false);
}

static void sizes_around_a_block_of_threads(const setting *s) {
    static const int64_t sizes[] = {1, 255, 256, 257};
    krill_context *context = context_for(s, NULL);
    uint64_t seed = 2;
    for (int n = 0; n < COUNT(sizes); n++) {
        const sparse *a = random_sparse(&seed, s->type, sizes[n], sizes[n], 14);
        expect_product(s, context, a, mv(csr, KRILL_AS_IS));
        expect_product(s, context, a, mv(bsr(2, n % 2), KRILL_AS_IS));
        expect_product(s, context, a, mm(csr, KRILL_AS_IS, 3, n % 2));
    }
}

/* Rows around the sizes of groups, one of many tiles, and then more empty rows than fill a tile. */
static const sparse *uneven_matrix(int32_t type) {
    const int64_t longest = tap_small() ? 5000 : 70000;
    const int64_t first[] = {31, 32, 33, 0, 63, 64, 65, 129, longest, 1, 2, 700, 3};
    const int64_t rows = tap_small() ? 2300 : 5000;
    int64_t *lengths = SCRATCH(int64_t, rows);
    memcpy(lengths, first, sizeof first);
    lengths[rows - 2] = 90;
    uint64_t seed = 3;
    return with_row_lengths(&seed, type, rows, longest, lengths);
}

static void rows_of_any_length(const setting *s) {
    krill_context *context = context_for(s, NULL);
    const sparse *a = uneven_matrix(s->type);
    trial trials[] = {mv(csr, KRILL_EXTENDED), mv(bsr(3, KRILL_ROW_MAJOR), KRILL_AS_IS),
                      mm(csr, KRILL_AS_IS, 2, s->base), mv(csr, KRILL_AS_IS),
                      mv(csr, KRILL_ADJOINT)};
    trials[2].without_beta = trials[3].without_beta = true;
    for (int t = 0; t < COUNT(trials); t++)
        if (!tap_small() || t == s->type) expect_product(s, context, a, trials[t]);
}

static void two_blocks_give_the_same_bits(const setting *s) {
    krill_context *context = context_for(s, NULL);
    krill_context *clamped = context_for(s, "max_blocks=2");
    uint64_t seed = 4;
    /* Thirds fill every bit, so that the order of the sums shows. */
    sparse *a = random_sparse(&seed, s->type, tap_small() ? 160 : 3000, 300, 60);
    for (int64_t k = 0; k < a->count; k++)
        a->entries[k].value = rounded(s->type, a->entries[k].value / 3);
    const trial trials[] = {mv(csr, KRILL_AS_IS), mv(bsr(3, KRILL_COLUMN_MAJOR), KRILL_TRANSPOSE),
                            mm(csr, KRILL_AS_IS, 5, KRILL_ROW_MAJOR)};
    for (int t = 0; t < COUNT(trials); t++)
        EXPECT(same_bits(expect_product(s, context, a, trials[t]),
                         expect_product(s, clamped, a, trials[t])));
    /* So many edges of tiles that joining them takes more than two blocks too. */
    if (!tap_small()) expect_product(s, clamped, a, mv(bsr(40, KRILL_ROW_MAJOR), KRILL_AS_IS));
}

static void blocks_of_any_size(const setting *s) {
    static const int32_t blocks[] = {1, 2, 4, 70, 131, 3, 8, 33, 64, 300};
    krill_context *context = context_for(s, NULL);
    uint64_t seed = 5;
    const sparse *a = random_sparse(&seed, s->type, tap_small() ? 133 : 407, 139, 3);
    for (int b = 0; b < (tap_small() ? 5 : COUNT(blocks)); b++) {
        expect_product(s, context, a, mv(bsr(blocks[b], b % 2), pick(&seed, OPERATIONS)));
        if (!tap_small()) expect_product(s, context, a, mv(bsr(blocks[b], 1 - b % 2), 0));
    }
}

static void many_columns(const setting *s) {
    static const int64_t widths[] = {65, 16, 64, 150};
    krill_context *context = context_for(s, NULL);
    uint64_t seed = 6;
    const sparse *a = random_sparse(&seed, s->type, tap_small() ? 20 : 120, 70, 40);
    for (int w = 0; w < (tap_small() ? 2 : COUNT(widths)); w++)
        expect_product(s, context, a, mm(csr, pick(&seed, OPERATIONS), widths[w], w % 2));
}

static void sorted_coordinates_may_be_promised(const setting *s) {
    uint64_t seed = 8;
    const sparse *a = random_sparse(&seed, s->type, 30, 30, 9);
    krill_context *trusting = context_for(s, "check=never");
    krill_context *checking = context_for(s, "check=always");
    EXPECT(same_bits(expect_product(s, trusting, a, mv(coo, KRILL_SORTED)),
                     expect_product(s, checking, a, mv(coo, KRILL_SORTED))));
    expect_product(s, checking, a, mv(csc, KRILL_SORTED));

    const krill_matrix by_rows = stored_as(s, a, coo);
    const number *before = random_vector(&seed, s->type, 30);
    const krill_array x = store(s->b_place, s->type, 30, before);
    const krill_array y = store(s->x_place, s->type, 30, before);
    EXPECT_ERROR(krill_mv(checking, KRILL_SORTED + KRILL_TRANSPOSE, x, &by_rows, x, x, y),
                 KRILL_ERROR_INDEX, "sorted by column");
    EXPECT(same_bits(x, y));
}

/* Rows of a matrix that is not stored by them, with x = 1. */
static number *scattered_sums(const setting *s, krill_context *context, const sparse *a,
                              storage how) {
    const number coefficients[] = {1, 0};
    const krill_matrix given = stored_as(s, a, how);
    const krill_array y = store(s->x_place, s->type, a->rows, constant_vector(a->rows, NAN));
    EXPECT_SUCCESS(krill_mv(context, KRILL_AS_IS, store(HOST, s->type, 1, coefficients), &given,
                            store(s->b_place, s->type, a->cols, constant_vector(a->cols, 1)),
                            store(HOST, s->type, 1, coefficients + 1), y));
    return load(y);
}

/* Rows span the whole range of the type, subnormal numbers included, and their terms and parts
 * differ widely. The longest have one sign, so that a sum in fixed point must carry. */
static void scattered_sums_are_accurate_at_any_scale(const setting *s) {
    const bool is_single = epsilon_of(s->type) > 1e-10;
    const int32_t least = is_single ? -149 : -1074, most = is_single ? 110 : 1005;
    const int64_t rows = tap_small() ? 40 : 400, longest = tap_small() ? 1500 : 20000;
    sparse a = {rows, 50, 0, SCRATCH(entry, rows * 30 + 2 * longest)};
    uint64_t seed = 9;
    for (int64_t row = 0; row < rows; row++) {
        const int32_t top = least + (int32_t)((most - least) * row / (rows - 1));
        const bool is_long = row == rows / 2 || row == rows - 1;
        for (int64_t k = is_long ? longest : pick(&seed, 30); k > 0; k--) {
            const long double re =
                is_long ? (row == rows / 2 ? 1 : -1) : pick(&seed, 2001) / 1000.0L - 1;
            const int32_t below = is_long ? 0 : pick(&seed, 80);
            const number value = CMPLXL(ldexpl(re / 3, top - below), ldexpl(re / 7, top - 70));
            a.entries[a.count++] = (entry){row, pick(&seed, 50), rounded(s->type, value)};
        }
    }
    for (int32_t form = 0; form < 2; form++) {
        const number *found = scattered_sums(s, context_for(s, NULL), &a, form ? coo : csc);
        for (int64_t row = 0, k = 0; row < rows; row++) {
            number sum = 0, size = 0;
            int64_t terms = 0;
            for (; k < a.count && a.entries[k].row == row; k++, terms++) {
                sum += a.entries[k].value;
                size +=
                    CMPLXL(fabsl(creall(a.entries[k].value)), fabsl(cimagl(a.entries[k].value)));
            }
            const number bound = terms * epsilon_of(s->type) / 2 * size, error = found[row] - sum;
            EXPECT(fabsl(creall(error)) <= creall(bound) && fabsl(cimagl(error)) <= cimagl(bound));
        }
    }
}

static void scattered_sums_keep_infinities_to_their_rows(const setting *s) {
    entry entries[] = {{0, 0, INFINITY}, {1, 1, -INFINITY}, {2, 0, INFINITY}, {3, 1, NAN},
                       {4, 0, 3},        {0, 1, -5},        {1, 0, 7},        {2, 1, -INFINITY},
                       {3, 0, 1},        {4, 1, -3},        {0, 1, INFINITY}, {6, 1, 2}};
    const sparse a = {7, 2, COUNT(entries), entries};
    for (int32_t form = 0; form < 2; form++) {
        const number *y = scattered_sums(s, context_for(s, NULL), &a, form ? coo : csc);
        EXPECT(y[0] == INFINITY && y[1] == -INFINITY && isnan(creall(y[2])) && isnan(creall(y[3])));
        EXPECT(y[4] == 0 && y[5] == 0 && y[6] == 2);
    }
}

/* Large enough for the CPU's threads, whose ranges of rows meet banded and scattered entries. */
static void scattered_products_repeat(const setting *s) {
    const int64_t n = tap_small() ? 300 : 20000;
    sparse a = {n, n, 0, SCRATCH(entry, 5 * n)};
    uint64_t seed = 10;
    for (; a.count < 5 * n; a.count++) {
        const int64_t row = a.count / 5, near = (row + pick(&seed, 90)) % n;
        a.entries[a.count] = (entry){row, row % 4000 < 500 ? pick(&seed, (int32_t)n) : near,
                                     rounded(s->type, random_value(&seed, s->type) / 3)};
    }
    const trial trials[] = {mv(csr, KRILL_ADJOINT), mv(coo, KRILL_TRANSPOSE), mv(coo, KRILL_AS_IS)};
    for (int t = 0; t < COUNT(trials); t++) {
        use_threads(1);
        const krill_array first = expect_product(s, context_for(s, "max_blocks=2"), &a, trials[t]);
        use_threads(2 + t);
        EXPECT(same_bits(first, expect_product(s, context_for(s, NULL), &a, trials[t])));
    }
}

int main(void) {
    static const test tests[] = {TEST(random_vector_products, EVERY_TYPE),
                                 TEST(random_matrix_products, EVERY_TYPE),
                                 TEST(sizes_around_a_block_of_threads, ALL_SETTINGS),
                                 TEST(rows_of_any_length, EVERY_TYPE),
                                 TEST(two_blocks_give_the_same_bits, DOUBLE_PRECISION),
                                 TEST(blocks_of_any_size, ALL_SETTINGS),
                                 TEST(many_columns, ALL_SETTINGS),
                                 TEST(scattered_sums_are_accurate_at_any_scale, EVERY_TYPE),
                                 TEST(scattered_sums_keep_infinities_to_their_rows, ONE_SETTING),
                                 TEST(scattered_products_repeat, EVERY_TYPE),
                                 TEST(sorted_coordinates_may_be_promised, ALL_SETTINGS)};
    return run_tests(tests, COUNT(tests));
}
