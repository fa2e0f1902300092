#include "solvers/precond/host/host_matrix.h"

bool krill_is_decoupled(const krill_host_matrix *a, int32_t row) {
    for (int64_t k = a->start[row]; k < a->start[row + 1]; k++)
        if (a->columns[k] != row && !number_is_zero(number_at(a->values, a->width, k)))
            return false;
    return true;
}

bool krill_new_host_matrix(krill_arena *arena, int32_t rows, int32_t width, int64_t entries,
                           krill_host_matrix *a) {
    *a = (krill_host_matrix){.rows = rows, .width = width};
    a->start = krill_arena_take(arena, (int64_t)rows + 1, sizeof *a->start);
    a->columns = krill_arena_take(arena, entries, sizeof *a->columns);
    a->values = krill_arena_take(arena, entries * width, sizeof *a->values);
    return a->start && a->columns && a->values;
}

bool krill_copy_host_matrix(krill_arena *arena, const krill_host_matrix *a,
                            krill_host_matrix *copy) {
    const int64_t entries = krill_entries_of(a);
    *copy = *a;
    copy->start = krill_arena_copy(arena, a->start, (int64_t)a->rows + 1, sizeof *a->start);
    copy->columns = krill_arena_copy(arena, a->columns, entries, sizeof *a->columns);
    copy->values = krill_arena_copy(arena, a->values, entries * a->width, sizeof *a->values);
    return !arena->ran_out;
}

bool krill_host_transpose(krill_arena *arena, const krill_host_matrix *a, const int32_t *row_at,
                          krill_host_matrix *transposed) {
    const int32_t n = a->rows, width = a->width;
    const int64_t entries = krill_entries_of(a);
    if (!krill_new_host_matrix(arena, n, width, entries, transposed)) return false;

    /* Each start begins at the end of its row, which is filled backwards. */
    int64_t *start = transposed->start;
    for (int64_t k = 0; k < entries; k++) start[a->columns[k]]++;
    for (int32_t j = 0; j < n; j++) start[j + 1] += start[j];
    for (int32_t i = n - 1; i >= 0; i--) {
        const int32_t row = row_at ? row_at[i] : i;
        for (int64_t k = a->start[row]; k < a->start[row + 1]; k++) {
            const int64_t at = --start[a->columns[k]];
            transposed->columns[at] = i;
            if (width > 0)
                set_number(transposed->values, width, at, number_at(a->values, width, k));
        }
    }
    return true;
}
