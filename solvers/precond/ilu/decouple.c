#include "solvers/precond/ilu/decouple.h"
#include "kernels/factor/block_jacobi.h"
#include "kernels/factor/decouple.h"
#include "solvers/precond/jacobi/block_jacobi.h"
#include "src/matrix/spgemm.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"

static void give_back_pattern(krill_context *context, const krill_csr *pattern) {
    krill_give_back(context, pattern->row_start.data);
    krill_give_back(context, pattern->columns.data);
}

/* The pattern of E A E, where E has full diagonal blocks. */
static krill_status fill_blocks(const krill_subject *subject, int32_t block, krill_csr *filled) {
    krill_context *context = subject->space.context;
    const krill_csr *a = &subject->assembly->pattern;
    krill_csr nodes = {
        .rows = a->cols, .cols = a->cols, .entries = a->rows * (block - 1) + a->cols};
    nodes.row_start = krill_new_indices(context, nodes.rows + 1, true, KRILL_BLOCK_BORROWED);
    nodes.columns = krill_new_indices(context, nodes.entries, false, KRILL_BLOCK_BORROWED);
    if (!nodes.row_start.data || !nodes.columns.data) return KRILL_ERROR_MEMORY;
    context->backend->decouple[subject->space.type].list_node_blocks(
        context->backend, nodes.rows + 1, &(krill_list_node_blocks_args){block, a->rows, nodes});
    const krill_csr own = {a->rows, a->rows, a->rows * block, nodes.row_start, nodes.columns};
    krill_csr half;
    KRILL_TRY(krill_make_product_pattern(context, a, &nodes, KRILL_BLOCK_BORROWED, &half));
    KRILL_TRY(krill_make_product_pattern(context, &own, &half, KRILL_BLOCK_KEPT, filled));
    give_back_pattern(context, &half);
    give_back_pattern(context, &nodes);
    if (filled->entries > a->entries) return KRILL_SUCCESS;
    give_back_pattern(context, filled);
    *filled = *a;
    return KRILL_SUCCESS;
}

krill_status krill_plan_decoupling(const krill_subject *subject, int32_t block, bool scales,
                                   krill_decoupling *made) {
    const krill_space *space = &subject->space;
    made->block = block;
    KRILL_TRY(fill_blocks(subject, block, &made->pattern));
    if (!scales) return KRILL_SUCCESS;
    made->inverses = krill_keep(space->context, space->length * block, krill_element_size(space));
    return made->inverses && krill_keep_vector(space, &made->scaled) ? KRILL_SUCCESS
                                                                     : KRILL_ERROR_MEMORY;
}

krill_status krill_decouple(const krill_decoupling *self, const krill_subject *subject,
                            const void **values) {
    const krill_space *space = &subject->space;
    krill_backend *backend = space->context->backend;
    const krill_csr *given = &subject->assembly->pattern;
    *values = subject->values;
    if (!self->inverses && self->pattern.entries == given->entries) return KRILL_SUCCESS;
    if (self->inverses) KRILL_TRY(krill_invert_blocks(subject, self->block, self->inverses));
    void *made = krill_borrow(space->context, self->pattern.entries, krill_element_size(space));
    if (!made) return KRILL_ERROR_MEMORY;
    backend->decouple[space->type].decouple_entries(
        backend, self->pattern.entries,
        &(krill_decouple_entries_args){self->pattern, *given, subject->values, self->inverses,
                                       self->block, made});
    *values = made;
    return KRILL_SUCCESS;
}

const void *krill_decouple_vector(const krill_decoupling *self, const krill_space *space,
                                  const void *x, const int32_t *skip) {
    if (!self->inverses) return x;
    krill_backend *backend = space->context->backend;
    const krill_multiply_blocks_args args = {
        .block = self->block, .blocks = self->inverses, .x = x, .y = self->scaled, .skip = skip};
    backend->block_jacobi[space->type].multiply_blocks(backend, space->length, &args);
    return self->scaled;
}
