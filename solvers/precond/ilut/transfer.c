#include "solvers/precond/ilut/transfer.h"

#include "src/runtime/error.h"

static int32_t width_of(const krill_space *space) {
    return krill_is_complex(space->type) ? 2 : 1;
}

krill_status krill_keep_copy(krill_context *context, const void *from, int64_t count, size_t size,
                             void **copy) {
    *copy = krill_keep(context, count, size);
    return *copy ? krill_copy_with_host(context, *copy, from, (size_t)count * size, true)
                 : KRILL_ERROR_MEMORY;
}

krill_status krill_send_values(const krill_space *space, const double *values, int64_t count,
                               void *to) {
    const size_t bytes = (size_t)count * krill_element_size(space);
    if (!krill_is_single(space->type))
        return krill_copy_with_host(space->context, to, values, bytes, true);
    krill_arena arena = {.pool = &space->context->host.pool};
    const int64_t parts = count * width_of(space);
    float *singles = krill_arena_take(&arena, parts, sizeof *singles);
    if (!singles) return KRILL_ERROR_MEMORY;
    for (int64_t k = 0; k < parts; k++) singles[k] = (float)values[k];
    return krill_arena_close(&arena,
                             krill_copy_with_host(space->context, to, singles, bytes, true));
}

static krill_status send_pattern(krill_context *context, const krill_host_matrix *part,
                                 krill_csr *pattern) {
    *pattern =
        (krill_csr){part->rows, part->rows, krill_entries_of(part), {NULL, 1, 0}, {NULL, 0, 0}};
    KRILL_TRY(krill_keep_copy(context, part->start, pattern->rows + 1, sizeof *part->start,
                              &pattern->row_start.data));
    return krill_keep_copy(context, part->columns, pattern->entries, sizeof *part->columns,
                           &pattern->columns.data);
}

krill_status krill_send_factor_pattern(const krill_space *space, const krill_host_factors *made,
                                       int32_t trisolve, krill_factors *factors) {
    krill_csr lower, upper;
    KRILL_TRY(send_pattern(space->context, &made->lower, &lower));
    KRILL_TRY(send_pattern(space->context, &made->upper, &upper));
    return krill_analyse_factors(space, &lower, &upper, false, trisolve, factors);
}

krill_status krill_fit_to_triangle(krill_arena *arena, const krill_triangle *triangle,
                                   krill_host_matrix *part) {
    const krill_host_matrix from = *part;
    KRILL_TRY(krill_fetch_host_pattern(arena, triangle->space.context, &triangle->pattern,
                                       from.width, part));
    for (int32_t i = 0; i < from.rows; i++) {
        int64_t source = from.start[i];
        const int64_t end = from.start[i + 1];
        for (int64_t k = part->start[i]; k < part->start[i + 1]; k++) {
            while (source < end && from.columns[source] < part->columns[k]) source++;
            if (source < end && from.columns[source] == part->columns[k])
                set_number(part->values, from.width, k, number_at(from.values, from.width, source));
        }
    }
    return KRILL_SUCCESS;
}

static krill_status send_triangle(const krill_host_matrix *part, const krill_triangle *triangle) {
    KRILL_TRY(krill_send_values(&triangle->space, part->values, krill_entries_of(part),
                                triangle->values));
    krill_load_triangle(triangle);
    return KRILL_SUCCESS;
}

krill_status krill_send_factor_values(krill_arena *arena, const krill_host_factors *made,
                                      const krill_factors *factors) {
    const krill_host_matrix *upper = &made->upper;
    double *inverses =
        krill_arena_take(arena, (int64_t)upper->rows * upper->width, sizeof *inverses);
    if (!inverses) return KRILL_ERROR_MEMORY;
    for (int32_t i = 0; i < upper->rows; i++)
        set_number(inverses, upper->width, i, number_over(number(1, 0), made->pivots[i]));
    KRILL_TRY(krill_send_values(&factors->upper.space, inverses, upper->rows,
                                factors->upper.inverse_diagonal));
    KRILL_TRY(send_triangle(&made->lower, &factors->lower));
    return send_triangle(upper, &factors->upper);
}
