#include "solvers/ilut/arrangement.h"

#include "solvers/ilut/ordering.h"
#include "src/error.h"
#include "src/vector.h"

#include <string.h>

/* Exponents of the scaling, a little inside the range of each precision. */
enum { SINGLE_LIMIT = 120, DOUBLE_LIMIT = 1000 };

krill_status krill_arrange(krill_pool *pool, const krill_host_matrix *a, int32_t type,
                           bool is_hermitian, krill_arrangement *arrangement) {
    const int64_t n = a->rows;
    double *logarithms = krill_pool_take(pool, 2 * n, sizeof *logarithms, KRILL_BLOCK_KEPT);
    int32_t *indices = krill_pool_take(pool, 2 * n, sizeof *indices, KRILL_BLOCK_KEPT);
    if (!logarithms || !indices) return KRILL_ERROR_MEMORY;
    memset(logarithms, 0, 2 * (size_t)n * sizeof *logarithms);
    *arrangement =
        (krill_arrangement){.rows = a->rows,
                            .is_hermitian = is_hermitian,
                            .scaling = {logarithms, is_hermitian ? logarithms : logarithms + n,
                                        krill_is_single(type) ? SINGLE_LIMIT : DOUBLE_LIMIT},
                            .row_at = indices,
                            .column_at = indices + n};
    KRILL_TRY(krill_equilibrate(pool, a, &arrangement->scaling));

    krill_arena arena = {.pool = pool};
    int32_t *row_of = krill_arena_take(&arena, n, sizeof *row_of);
    if (!row_of) return KRILL_ERROR_MEMORY;
    for (int32_t j = 0; j < n; j++) row_of[j] = j;
    krill_status status = is_hermitian ? KRILL_SUCCESS
                                       : krill_scale_by_matching(pool, a, &arrangement->scaling,
                                                                 row_of, &arrangement->missing);
    if (status == KRILL_SUCCESS)
        status = krill_order_pivots(pool, a, row_of, arrangement->column_at);
    for (int32_t k = 0; status == KRILL_SUCCESS && k < n; k++)
        arrangement->row_at[k] = row_of[arrangement->column_at[k]];
    return krill_arena_close(&arena, status);
}

void krill_adopt_pivots(krill_arrangement *arrangement, int32_t *column_at) {
    for (int32_t k = 0; k < arrangement->rows; k++)
        column_at[k] = arrangement->column_at[column_at[k]];
    memcpy(arrangement->column_at, column_at, (size_t)arrangement->rows * sizeof *column_at);
}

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

krill_status krill_make_input(krill_arena *arena, const krill_arrangement *arrangement,
                              int32_t type, krill_host_matrix *a, krill_crout_input *input) {
    krill_apply_scaling(&arrangement->scaling, a);
    *input = (krill_crout_input){.sign = arrangement->is_hermitian ? sign_of(a) : 0,
                                 .epsilon = krill_epsilon(type)};
    krill_arena work = {.pool = arena->pool};
    krill_host_matrix columns;
    const bool made =
        krill_host_transpose(&work, a, arrangement->row_at, &columns) &&
        krill_host_transpose(arena, &columns, arrangement->column_at, &input->by_rows) &&
        (arrangement->is_hermitian ||
         krill_host_transpose(arena, &input->by_rows, NULL, &input->by_columns));
    return krill_arena_close(&work, made ? KRILL_SUCCESS : KRILL_ERROR_MEMORY);
}
