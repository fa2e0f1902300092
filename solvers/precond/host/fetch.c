#include "solvers/precond/host/fetch.h"
#include "src/runtime/error.h"
#include "src/runtime/transfer.h"

#include <string.h>

krill_status krill_copy_with_host(krill_context *context, void *to, const void *from, size_t bytes,
                                  bool to_back_end) {
    if (bytes == 0) return KRILL_SUCCESS;
    if (context->backend->device != KRILL_ON_HOST)
        return krill_cross(context, to, from, bytes, to_back_end);
    memcpy(to, from, bytes);
    return KRILL_SUCCESS;
}

krill_status krill_view_on_host(krill_context *context, const void *data, size_t bytes,
                                const void **view) {
    *view = data;
    if (context->backend->device == KRILL_ON_HOST) return KRILL_SUCCESS;
    void *copy = krill_borrow_on_host(context, 1, bytes);
    *view = copy;
    return copy ? krill_copy_with_host(context, copy, data, bytes, false) : KRILL_ERROR_MEMORY;
}

krill_status krill_fetch_host_pattern(krill_arena *arena, krill_context *context,
                                      const krill_csr *pattern, int32_t width,
                                      krill_host_matrix *a) {
    if (!krill_new_host_matrix(arena, (int32_t)pattern->rows, width, pattern->entries, a))
        return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_copy_with_host(context, a->start, pattern->row_start.data,
                                   ((size_t)a->rows + 1) * sizeof *a->start, false));
    return krill_copy_with_host(context, a->columns, pattern->columns.data,
                                (size_t)pattern->entries * sizeof *a->columns, false);
}

static void drop_ghost_columns(krill_host_matrix *a) {
    int64_t kept = 0, k = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        for (; k < a->start[i + 1]; k++) {
            if (a->columns[k] >= a->rows) continue;
            a->columns[kept] = a->columns[k];
            set_number(a->values, a->width, kept++, number_at(a->values, a->width, k));
        }
        a->start[i + 1] = kept;
    }
}

krill_status krill_fetch_host_matrix(krill_arena *arena, const krill_subject *subject,
                                     krill_host_matrix *a) {
    const krill_space *space = &subject->space;
    const krill_csr *pattern = &subject->assembly->pattern;
    KRILL_TRY(krill_fetch_host_pattern(arena, space->context, pattern,
                                       krill_is_complex(space->type) ? 2 : 1, a));
    const int64_t parts = pattern->entries * a->width;
    float *singles =
        krill_is_single(space->type) ? krill_arena_take(arena, parts, sizeof *singles) : NULL;
    if (arena->ran_out) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_copy_with_host(space->context, singles ? (void *)singles : a->values,
                                   subject->values,
                                   (size_t)pattern->entries * krill_element_size(space), false));
    for (int64_t k = 0; singles && k < parts; k++) a->values[k] = singles[k];
    drop_ghost_columns(a);
    return KRILL_SUCCESS;
}
