#include "solvers/precond/ilut/arrangement.h"

#include "solvers/precond/host/ordering.h"
#include "src/runtime/error.h"
#include "src/runtime/vector.h"

#include <string.h>

/* Exponents of the scaling, a little inside the range of each precision. */
enum { SINGLE_LIMIT = 120, DOUBLE_LIMIT = 1000 };

/* That of most of the diagonal. Decoupled rows, such as those of fixed cells, only break a tie. */
static double sign_of(const krill_host_matrix *a) {
    int64_t votes = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        const int64_t k = krill_diagonal_of(a, i);
        if (k < 0) continue;
        const double diagonal = number_at(a->values, a->width, k).re;
        const int64_t weight = krill_is_decoupled(a, i) ? 1 : a->rows;
        votes += weight * ((diagonal > 0) - (diagonal < 0));
    }
    return votes < 0 ? -1 : 1;
}

/* The rows are left unsorted. */
static bool permute(krill_arena *arena, const krill_host_matrix *a, const int32_t *row_at,
                    const int32_t *step_of, krill_host_matrix *to) {
    if (!krill_new_host_matrix(arena, a->rows, a->width, krill_entries_of(a), to)) return false;
    for (int32_t i = 0; i < a->rows; i++) {
        const int64_t from = a->start[row_at[i]], length = a->start[row_at[i] + 1] - from,
                      at = to->start[i];
        for (int64_t k = 0; k < length; k++) to->columns[at + k] = step_of[a->columns[from + k]];
        memcpy(to->values + at * a->width, a->values + from * a->width,
               (size_t)(length * a->width) * sizeof *a->values);
        to->start[i + 1] = at + length;
    }
    return true;
}

static krill_status make_input(krill_arena *arena, const krill_host_matrix *a,
                               const krill_arrangement *arrangement, krill_crout_input *input) {
    const krill_pivots *pivots = &arrangement->pivots;
    *input = (krill_crout_input){.sign = arrangement->is_hermitian ? sign_of(a) : 0,
                                 .epsilon = krill_epsilon(arrangement->type)};
    krill_arena work = {.pool = arena->pool};
    int32_t *step_of = krill_arena_take(&work, a->rows, sizeof *step_of);
    for (int32_t k = 0; step_of && k < a->rows; k++) step_of[pivots->column_at[k]] = k;
    const bool made = step_of && permute(arena, a, pivots->row_at, step_of, &input->by_rows) &&
                      (arrangement->is_hermitian ||
                       krill_host_transpose(arena, &input->by_rows, NULL, &input->by_columns));
    return krill_arena_close(&work, made ? KRILL_SUCCESS : KRILL_ERROR_MEMORY);
}

static bool is_weak(const krill_host_matrix *a, int32_t i) {
    const int64_t k = krill_diagonal_of(a, i);
    return k < 0 || modulus(number_at(a->values, a->width, k)) < KRILL_PIVOT_THRESHOLD;
}

/* A matching that leaves the diagonal spoils a symmetric pattern, and with it the ordering. Saddle
 * points and strong convection mostly do better without, if half of the diagonal can serve. */
static bool might_keep_diagonal(const krill_host_matrix *a, const int32_t *row_of) {
    int64_t moved = 0, weak = 0, symmetric = 0;
    for (int32_t i = 0; i < a->rows; i++) moved += row_of[i] != i;
    if (moved == 0) return false;
    for (int32_t i = 0; i < a->rows; i++) {
        weak += is_weak(a, i);
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
            symmetric += krill_find_entry(a, a->columns[k], i) >= 0;
    }
    return 2 * weak <= a->rows && 4 * symmetric >= 3 * krill_entries_of(a);
}

/* Moves each weak pivot to just after its partner in the matching, whose elimination will give it
 * a large update. */
static bool defer_weak_pivots(krill_arena *arena, const krill_host_matrix *a, const int32_t *row_of,
                              int32_t *order) {
    bool *was_due = krill_arena_take(arena, a->rows, sizeof *was_due);
    int32_t *follower = krill_arena_take(arena, a->rows, sizeof *follower);
    if (arena->ran_out) return false;
    for (int32_t i = 0; i < a->rows; i++) follower[i] = -1;
    for (int32_t k = 0, placed = 0; k < a->rows; k++) {
        int32_t i = order[k];
        was_due[i] = true;
        if (is_weak(a, i) && !was_due[row_of[i]])
            follower[row_of[i]] = i;
        else
            for (; i >= 0; i = follower[i]) order[placed++] = i;
    }
    return true;
}

/* Pivots in the rows `row_of`. `partner_of` is null, or the matching for weak ones to wait on. */
static krill_status choose_pivots(krill_arena *arena, const krill_host_matrix *a,
                                  const int32_t *row_of, const int32_t *partner_of,
                                  krill_arrangement *arrangement) {
    const krill_pivots *pivots = &arrangement->pivots;
    KRILL_TRY(krill_order_pivots(arena->pool, a, row_of, pivots->column_at, &arrangement->fill));
    if (partner_of && !defer_weak_pivots(arena, a, partner_of, pivots->column_at))
        return KRILL_ERROR_MEMORY;
    for (int32_t k = 0; k < a->rows; k++)
        pivots->row_at[k] = row_of ? row_of[pivots->column_at[k]] : pivots->column_at[k];
    return KRILL_SUCCESS;
}

static bool allocate(krill_pool *pool, int64_t n, krill_arrangement *arrangement) {
    double *logarithms = krill_pool_take(pool, 2 * n, sizeof *logarithms, KRILL_BLOCK_KEPT);
    int32_t *indices = krill_pool_take(pool, 2 * n, sizeof *indices, KRILL_BLOCK_KEPT);
    if (!logarithms || !indices) return false;
    memset(logarithms, 0, 2 * (size_t)n * sizeof *logarithms);
    arrangement->scaling =
        (krill_scaling){logarithms, arrangement->is_hermitian ? logarithms : logarithms + n,
                        krill_is_single(arrangement->type) ? SINGLE_LIMIT : DOUBLE_LIMIT};
    arrangement->pivots = (krill_pivots){indices, indices + n};
    return true;
}

krill_status krill_arrange(krill_arena *arena, krill_host_matrix *a, krill_arrangement *arrangement,
                           krill_crout_input *input) {
    krill_scaling *scaling = &arrangement->scaling;
    if (!allocate(arena->pool, a->rows, arrangement)) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_equilibrate(arena->pool, a, scaling));
    int32_t *row_of = NULL;
    if (!arrangement->is_hermitian) {
        row_of = krill_arena_take(arena, a->rows, sizeof *row_of);
        if (!row_of) return KRILL_ERROR_MEMORY;
        KRILL_TRY(krill_scale_by_mc64(arena->pool, a, scaling, row_of, &arrangement->missing));
    }
    krill_apply_scaling(scaling, a);

    const bool keeps_diagonal = row_of && might_keep_diagonal(a, row_of);
    KRILL_TRY(choose_pivots(arena, a, keeps_diagonal ? NULL : row_of,
                            keeps_diagonal ? row_of : NULL, arrangement));
    return make_input(arena, a, arrangement, input);
}

void krill_adopt_pivots(krill_arrangement *arrangement, const krill_host_factors *factors) {
    int32_t *column_at = arrangement->pivots.column_at;
    for (int32_t k = 0; k < factors->lower.rows; k++)
        factors->column_at[k] = column_at[factors->column_at[k]];
    memcpy(column_at, factors->column_at, (size_t)factors->lower.rows * sizeof *column_at);
}

krill_status krill_rearrange(krill_arena *arena, krill_host_matrix *a,
                             krill_arrangement *arrangement, krill_crout_input *input) {
    KRILL_TRY(krill_equilibrate(arena->pool, a, &arrangement->scaling));
    krill_apply_scaling(&arrangement->scaling, a);
    return make_input(arena, a, arrangement, input);
}
