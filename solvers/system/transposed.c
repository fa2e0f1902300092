#include "solvers/system/transposed.h"

#include "solvers/system/update.h"
#include "src/distributed/numbering.h"
#include "src/distributed/terms.h"
#include "src/runtime/indices.h"

#include <inttypes.h>

static krill_status assemble_across_ranks(const krill_system *system, krill_system *copy) {
    krill_context *context = system->context;
    const krill_csr *pattern = &system->assembly.pattern;
    const krill_halo *halo = &system->matrix.halo;
    const krill_terms terms = {.count = pattern->entries,
                               .values = pattern->entries,
                               .row_of = krill_borrow(context, pattern->entries, sizeof(int64_t)),
                               .columns = krill_borrow(context, pattern->entries, sizeof(int64_t)),
                               .may_leave = true};
    if (!terms.row_of || !terms.columns) return KRILL_ERROR_MEMORY;
    const krill_indices columns = {terms.columns, true, 0};
    const krill_numbering numbering = krill_numbering_of(halo);
    krill_expand_rows(context, pattern, columns);
    krill_change_numbering(context, (krill_items){terms.count, columns, numbering}, KRILL_GLOBAL,
                           columns);
    krill_change_numbering(context, (krill_items){terms.count, pattern->columns, numbering},
                           KRILL_GLOBAL, (krill_indices){terms.row_of, true, 0});
    copy->matrix.halo = *halo;
    KRILL_TRY(krill_assemble_terms(context, &terms, &copy->matrix, &copy->assembly));
    copy->assembly.parts.length[0] = pattern->entries;
    return KRILL_SUCCESS;
}

static krill_status assemble_transposed(const krill_system *system, krill_system *copy) {
    krill_context *context = system->context;
    const krill_csr *pattern = &system->assembly.pattern;
    if (context->ranks) return assemble_across_ranks(system, copy);
    const krill_indices row_of =
        krill_new_indices(context, pattern->entries, false, KRILL_BLOCK_BORROWED);
    const krill_indices columns =
        krill_new_indices(context, pattern->entries, false, KRILL_BLOCK_BORROWED);
    if (!row_of.data || !columns.data) return KRILL_ERROR_MEMORY;
    /* A copy, since assembly gives its inputs back to the pool. */
    krill_copy_indices(context, pattern->entries, pattern->columns, KRILL_IDENTITY, columns);
    krill_expand_rows(context, pattern, row_of);
    const krill_array new_rows = krill_array_of(columns.data, KRILL_INT32, pattern->entries);
    const krill_array new_columns = krill_array_of(row_of.data, KRILL_INT32, pattern->entries);
    return krill_assemble_coo(context, pattern->cols, pattern->rows, pattern->entries, &new_rows,
                              &new_columns, 0, &copy->assembly);
}

static krill_status build(const krill_system *system, krill_system *copy,
                          const krill_array *values) {
    KRILL_TRY(assemble_transposed(system, copy));
    return krill_system_build(copy, (krill_new_values){1, values});
}

static krill_status create(krill_system *system, int32_t operation, const krill_array *values) {
    krill_context *context = system->context;
    krill_system *copy = krill_pool_take(&context->host.pool, 1, sizeof *copy, KRILL_BLOCK_KEPT);
    if (!copy) return KRILL_ERROR_MEMORY;
    *copy = (krill_system){.context = context,
                           .hooks = system->hooks,
                           .nesting = system->nesting,
                           .options = system->options,
                           .operation = operation};
    krill_set_owner(context, copy);
    const krill_status status = KRILL_TOGETHER(context, build(system, copy, values));
    krill_set_owner(context, NULL);
    if (status == KRILL_SUCCESS) {
        system->transposed = copy;
        return status;
    }
    krill_release_system(copy);
    krill_free_owner(context, copy);
    return status;
}

static krill_status refresh(krill_system *system, int32_t operation) {
    krill_context *context = system->context;
    const int32_t type = system->matrix.square.type;
    const int64_t entries = system->assembly.pattern.entries;
    void *unloaded = NULL;
    KRILL_TRY(krill_unload_rank_values(context, &system->matrix, &unloaded));
    if (operation == KRILL_ADJOINT)
        krill_run_conjugate(&(krill_space){context, type, entries, NULL}, unloaded, unloaded);
    const krill_array values = krill_array_of(unloaded, type, entries);
    if (!system->transposed) return create(system, operation, &values);

    /* The transpose's preconditioner is no aged form of the adjoint's, so it is never kept. */
    krill_options options = system->options;
    if (system->transposed->operation != operation && options.reuse != KRILL_REUSE_REBUILD)
        options.reuse = KRILL_REUSE_REFRESH;
    const krill_status status =
        krill_system_change(system->transposed, (krill_new_values){1, &values}, &options);
    system->transposed->options.reuse = system->options.reuse;
    return status;
}

krill_status krill_system_for(krill_system *system, int32_t operation, krill_system **active) {
    *active = system;
    if (operation == KRILL_AS_IS) return KRILL_SUCCESS;
    if (operation != KRILL_TRANSPOSE && operation != KRILL_ADJOINT)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "operation %" PRId32 " is neither the transpose nor the adjoint",
                          operation);
    if (!system->has_matrix)
        return KRILL_FAIL(KRILL_ERROR_STATE,
                          "a transposed solve needs a matrix, and the solver has only a product");
    const bool is_real = !krill_is_complex(system->matrix.square.type);
    if (is_real) operation = KRILL_TRANSPOSE;
    if (system->facts.asymmetry == 0 && (is_real || operation == KRILL_ADJOINT))
        return KRILL_SUCCESS;
    if (system->choice.precond->purpose == KRILL_FOR_CALLBACK)
        return KRILL_FAIL(KRILL_ERROR_STATE,
                          "a transposed solve cannot use the preconditioner callback");

    bool is_stale = system->transposed_holds != operation;
    KRILL_TRY(krill_on_any_rank(system->context, &is_stale));
    if (is_stale) KRILL_TRY(KRILL_TOGETHER(system->context, refresh(system, operation)));
    system->transposed_holds = system->transposed->operation = operation;
    *active = system->transposed;
    return KRILL_SUCCESS;
}
