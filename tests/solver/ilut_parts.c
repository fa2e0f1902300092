/* The steps of ILUT's set-up, which all run on the host, against brute force and dense algebra. */
#include "solvers/precond/host/ordering.h"
#include "solvers/precond/ilut/arrangement.h"
#include "solvers/precond/ilut/mc64.h"
#include "tests/support/scratch.h"
#include "tests/support/tap.h"

#include <complex.h>

static krill_pool *pool;

static double uniform(void) {
    static uint64_t drawn;
    return (double)(mix_bits(++drawn) >> 11U) * 0x1p-53;
}

static void require(krill_status status) {
    if (status != KRILL_SUCCESS) tap_bail("%s", krill_message());
}

/* Matrices start as n * n values, row after row, whose zeros are not stored. */
typedef double complex element;

static krill_host_matrix sparse(int32_t n, int32_t width, const element *full) {
    const int64_t size = (int64_t)n * n;
    const krill_host_matrix a = {n, width, SCRATCH(int64_t, n + 1), SCRATCH(int32_t, size),
                                 SCRATCH(double, width *size)};
    for (int64_t k = 0, count = 0; k < size; k++) {
        if (full[k] != 0) {
            a.columns[count] = (int32_t)(k % n);
            set_number(a.values, width, count++, number(creal(full[k]), cimag(full[k])));
        }
        a.start[k / n + 1] = count;
    }
    return a;
}

static element element_of(const krill_host_matrix *a, int32_t row, int32_t column) {
    for (int64_t k = a->start[row]; k < a->start[row + 1]; k++) {
        const krill_number value = number_at(a->values, a->width, k);
        if (a->columns[k] == column) return value.re + value.im * I;
    }
    return 0;
}

static element *scattered(int32_t n, int32_t width, double density) {
    element *full = SCRATCH(element, (int64_t)n * n);
    for (int32_t k = 0; k < n * n; k++)
        if (uniform() < density) full[k] = uniform() - 0.5 + (width - 1) * uniform() * I;
    return full;
}

/* Five points on a square, Hermitian and definite. */
static element *grid(int32_t side, int32_t width) {
    const int64_t n = (int64_t)side * side;
    element *full = SCRATCH(element, n * n);
    const element coupling = width == 2 ? -0.6 + 0.8 * I : -1;
    for (int64_t i = 0; i < n; i++) {
        full[i * n + i] = 4;
        if (i % side > 0) full[(i - 1) * n + i] = conj(full[i * n + i - 1] = coupling);
        if (i >= side) full[(i - side) * n + i] = full[i * n + i - side] = -1;
    }
    return full;
}

static bool is_permutation(int32_t n, const int32_t *indices) {
    bool *seen = SCRATCH(bool, n);
    for (int32_t k = 0; k < n; k++) {
        if (indices[k] < 0 || indices[k] >= n || seen[indices[k]]) return false;
        seen[indices[k]] = true;
    }
    return true;
}

enum { ABSENT_COST = 1000 };

static double cost_of(const krill_host_matrix *a, int32_t row, int32_t column) {
    const double value = creal(element_of(a, row, column));
    return value == 0 ? ABSENT_COST : value;
}

static double least_cost(const krill_host_matrix *a, int32_t row, uint32_t taken) {
    double least = row == a->rows ? 0 : HUGE_VAL;
    for (int32_t j = 0; row < a->rows && j < a->rows; j++)
        if (!(taken >> j & 1U))
            least = fmin(least, cost_of(a, row, j) + least_cost(a, row + 1, taken | 1U << j));
    return least;
}

static bool matches_best(const krill_host_matrix *a, int32_t *singular) {
    const int32_t n = a->rows;
    krill_matching m = {SCRATCH(int32_t, n), 0, SCRATCH(double, n), SCRATCH(double, n)};
    const double least = least_cost(a, 0, 0);

    /* Even in haste it finds as many pairs as there are. */
    const int64_t patiences[] = {0, 3, INT64_MAX};
    for (int32_t k = 0; k < 3; k++) {
        require(krill_mc64(pool, a, a->values, patiences[k], &m));
        if (!is_permutation(n, m.row_of) || m.missing != lround(least / ABSENT_COST)) return false;
    }
    *singular += m.missing > 0;
    if (m.missing > 0) return true;
    double total = 0, duals = 0, lowest = 0;
    for (int32_t j = 0; j < n; j++) {
        total += cost_of(a, m.row_of[j], j);
        duals += m.row_dual[j] + m.column_dual[j];
        for (int32_t i = 0; i < n; i++)
            lowest = fmin(lowest, cost_of(a, i, j) - m.row_dual[i] - m.column_dual[j]);
    }
    return fabs(total - least) < 1e-12 && fabs(duals - least) < 1e-12 && lowest > -1e-12;
}

static bool matching_is_optimal(void) {
    enum { ROUNDS = 300 };
    int32_t singular = 0;
    for (int32_t round = 0; round < ROUNDS; round++) {
        const int32_t n = 1 + round % 7;
        const krill_host_matrix a = sparse(n, 1, scattered(n, 1, 0.3 + 0.5 * uniform()));
        for (int64_t k = 0; round % 2 && k < krill_entries_of(&a); k++)
            a.values[k] = ceil(3 * fabs(a.values[k])); /* many ties */
        if (!matches_best(&a, &singular)) return false;
    }
    return singular > 0 && singular < ROUNDS / 2;
}

static krill_crout_input arranged(krill_arena *arena, krill_host_matrix a, bool is_hermitian,
                                  const int32_t **order) {
    krill_arrangement arrangement = {.type = a.width == 2 ? KRILL_COMPLEX128 : KRILL_REAL64,
                                     .is_hermitian = is_hermitian};
    krill_crout_input input;
    require(krill_arrange(arena, &a, &arrangement, &input));
    *order = arrangement.pivots.row_at;
    return input;
}

/* Rounding the factors, the diagonal's bonus and the tolerance each allow a doubling or so. */
static bool scaling_makes_the_diagonal_large(void) {
    enum { N = 60 };
    element *full = scattered(N, 2, 0.1);
    for (int32_t i = 0; i < N; i++) full[i * N + (i + 7) % N] = 1e-3;
    for (int32_t i = 0; i < N; i++) {
        const double by_row = pow(10, 200 * uniform() - 100), by_column = pow(10, -50 * uniform());
        for (int32_t j = 0; j < N; j++) {
            full[i * N + j] *= by_row;
            full[j * N + i] *= by_column;
        }
    }
    krill_arena arena = {.pool = pool};
    const int32_t *order = NULL;
    const krill_crout_input input = arranged(&arena, sparse(N, 2, full), false, &order);
    const krill_host_matrix *a = &input.by_rows;
    bool holds = true;
    for (int32_t k = 0; k < N * N; k++) {
        const double size = cabs(element_of(a, k / N, k % N));
        holds = holds && size <= 4 && (k / N != k % N || size >= 0.25);
    }
    return krill_arena_close(&arena, KRILL_SUCCESS) == KRILL_SUCCESS && holds;
}

/* The entries of the complete factors, or -1 if `order` is not an order. Null is the natural one.
 */
static int64_t fill_of(int32_t n, const element *full, const int32_t *order) {
    if (order && !is_permutation(n, order)) return -1;
    bool *has = SCRATCH(bool, (int64_t)n *n);
    for (int32_t k = 0; k < n * n; k++)
        has[k] = k / n == k % n || full[order ? order[k / n] * n + order[k % n] : k] != 0;
    for (int32_t k = 0; k < n; k++)
        for (int32_t i = k + 1; i < n; i++)
            for (int32_t j = k + 1; has[i * n + k] && j < n; j++)
                has[i * n + j] = has[i * n + j] || has[k * n + j];
    int64_t count = 0;
    for (int32_t k = 0; k < n * n; k++) count += has[k];
    return count;
}

static int64_t ordered_fill(int32_t n, const element *full) {
    const krill_host_matrix a = sparse(n, 1, full);
    int32_t *order = SCRATCH(int32_t, n);
    krill_fill fill;
    require(krill_order_pivots(pool, &a, NULL, order, &fill));
    return fill_of(n, full, order);
}

static bool ordering_halves_a_grids_fill(void) {
    const element *full = grid(24, 1);
    const int64_t fill = ordered_fill(24 * 24, full);
    return fill > 0 && 2 * fill < fill_of(24 * 24, full, NULL);
}

static bool trees_arrows_and_triangles_get_no_fill(void) {
    enum { N = 200 };
    element *arrow = scattered(N, 1, 0), *triangle = scattered(N, 1, 0);
    int64_t arrow_entries = 0, triangle_entries = N;
    for (int32_t i = 1; i < N; i++) {
        const int32_t parent = (int32_t)(uniform() * i);
        arrow[i * N + parent] = arrow[parent * N + i] = arrow[i] = arrow[(int64_t)i * N] = 1;
        for (int32_t j = 0; j < i; j++) triangle[i * 37 % N * N + j * 37 % N] = uniform() < 0.05;
    }
    for (int32_t k = 0; k < N * N; k++) {
        arrow_entries += arrow[k] != 0 || k / N == k % N;
        triangle_entries += triangle[k] != 0;
    }
    return ordered_fill(N, arrow) == arrow_entries && ordered_fill(N, triangle) == triangle_entries;
}

static bool any_pattern_gets_an_order(void) {
    for (int32_t n = 1; n < 130; n += 3)
        if (ordered_fill(n, scattered(n, 1, 8 * uniform() / n)) < 0) return false;
    return true;
}

static bool fill_is_foreseen_exactly(void) {
    const element *full = grid(9, 1);
    const krill_host_matrix a = sparse(81, 1, full);
    int32_t order[81];
    krill_fill fill;
    require(krill_order_pivots(pool, &a, NULL, order, &fill));
    return 2 * fill.entries - 81 == (double)fill_of(81, full, order) &&
           81 * fill.squares > fill.entries * fill.entries;
}

/* The largest entry of (I + L) (D + U) - A. */
static double error_of(const krill_host_matrix *a, const krill_host_factors *f) {
    double error = is_permutation(a->rows, f->column_at) ? 0 : HUGE_VAL;
    for (int32_t i = 0; i < a->rows; i++)
        for (int32_t j = 0; j < a->rows; j++) {
            element sum = -element_of(a, i, f->column_at[j]);
            for (int32_t k = 0; k <= i && k <= j; k++)
                sum +=
                    (k == i ? 1 : element_of(&f->lower, i, k)) *
                    (k == j ? f->pivots[k].re + I * f->pivots[k].im : element_of(&f->upper, k, j));
            error = cabs(sum) <= error ? error : cabs(sum);
        }
    return error;
}

static bool pivoting_factors_a_zero_diagonal(void) {
    enum { N = 40 };
    bool holds = true;
    for (int32_t width = 1; width <= 2; width++) {
        element *full = scattered(N, width, 0.3);
        for (int32_t i = 0; i < N; i++) full[i * N + i] = 0;
        krill_arena arena = {.pool = pool};
        krill_crout_input input = {.by_rows = sparse(N, width, full), .epsilon = 0x1p-52};
        krill_host_factors factors;
        krill_crout_plan plan = {0, 0, 2 * (int64_t)N * N, true};
        holds = holds && krill_host_transpose(&arena, &input.by_rows, NULL, &input.by_columns);
        require(krill_crout(&arena, &input, &plan, &factors));
        holds = holds && plan.shift == 0 && factors.replaced == 0 &&
                error_of(&input.by_rows, &factors) < 1e-10;
        require(krill_arena_close(&arena, KRILL_SUCCESS));
    }
    return holds;
}

static bool is_hermitian_and_definite(const krill_host_factors *f) {
    for (int32_t i = 0; i < f->upper.rows; i++)
        for (int32_t j = i; j < f->upper.rows; j++)
            if (cabs(element_of(&f->upper, i, j) -
                     f->pivots[i].re * conj(element_of(&f->lower, j, i))) > 1e-14 ||
                f->pivots[i].re <= 0)
                return false;
    return true;
}

/* The entries within a bound, or -1 if the factors are not as they should be. */
static int64_t factored(const krill_crout_input *input, double drop, int64_t bound,
                        bool should_be_exact) {
    krill_arena arena = {.pool = pool};
    krill_host_factors f;
    require(krill_crout(&arena, input, &(krill_crout_plan){drop, 0, bound, true}, &f));
    const bool holds = (error_of(&input->by_rows, &f) < 1e-12) == should_be_exact &&
                       (input->sign == 0 || is_hermitian_and_definite(&f));
    const int64_t entries = f.lower.rows + krill_entries_of(&f.lower) + krill_entries_of(&f.upper);
    require(krill_arena_close(&arena, KRILL_SUCCESS));
    return holds ? entries : -1;
}

static bool factors_keep_the_bound_and_are_exact_with_room(void) {
    enum { SIDE = 8, N = SIDE * SIDE };
    bool holds = true;
    for (int32_t variant = 0; variant < 4; variant++) {
        const int32_t width = 1 + variant % 2;
        const element *full = grid(SIDE, width);
        krill_arena arena = {.pool = pool};
        const int32_t *order = NULL;
        const krill_crout_input input =
            arranged(&arena, sparse(N, width, full), variant / 2, &order);
        const int64_t complete = fill_of(N, full, order),
                      dropped = factored(&input, 0.05, 2 * complete, false);
        holds = holds && factored(&input, 0, 2 * complete, true) == complete && dropped > N &&
                dropped < complete;
        for (int64_t bound = N; bound < complete; bound += (complete - N) / 3 - 1) {
            const int64_t entries = factored(&input, 0, bound, false);
            holds = holds && entries <= bound && 10 * entries >= 7 * bound;
        }
        require(krill_arena_close(&arena, KRILL_SUCCESS));
    }
    return holds;
}

static void check(bool (*holds)(void), const char *name) {
    tap_ok(holds(), "%s", name);
    scratch_release();
}
#define CHECK(function) check(function, #function)

int main(void) {
    static krill_backend host;
    if (krill_cpu_open(&host)) tap_bail("cannot open the CPU back end");
    static krill_pool memory;
    memory.backend = &host;
    pool = &memory;
    CHECK(matching_is_optimal);
    CHECK(scaling_makes_the_diagonal_large);
    CHECK(ordering_halves_a_grids_fill);
    CHECK(trees_arrows_and_triangles_get_no_fill);
    CHECK(any_pattern_gets_an_order);
    CHECK(fill_is_foreseen_exactly);
    CHECK(pivoting_factors_a_zero_diagonal);
    CHECK(factors_keep_the_bound_and_are_exact_with_room);
    krill_pool_destroy(pool);
    host.runtime.close(&host);
    return tap_finish();
}
