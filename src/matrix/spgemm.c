#include "src/matrix/spgemm.h"

#include "kernels/sparse/convert/inspect.h"
#include "kernels/sparse/spgemm/spgemm.h"
#include "src/matrix/inspect.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"

#include <inttypes.h>

krill_status krill_check_result_count(const krill_csr *c, int64_t entries) {
    if (c->row_start.wide || entries + c->row_start.base <= INT32_MAX) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                      "the product has %" PRId64 " entries, too many for row starts of int32",
                      entries);
}

static krill_status check_longest_row(krill_context *context, const krill_csr *b) {
    int64_t longest = 0;
    if (b->entries > INT32_MAX) KRILL_TRY(krill_longest_row(context, b, &longest));
    if (longest <= INT32_MAX) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                      "a row of B has %" PRId64 " entries, past the limit of %" PRId32, longest,
                      INT32_MAX);
}

krill_status krill_spgemm_count(krill_context *context, const krill_csr *a, const krill_csr *b,
                                krill_csr *c, krill_spgemm_notes *notes) {
    krill_backend *backend = context->backend;
    KRILL_TRY(check_longest_row(context, b));
    int64_t *starts = krill_borrow(context, c->rows + 1, sizeof *starts);
    if (!starts) return KRILL_ERROR_MEMORY;
    const krill_count_columns_args args = {*a, *b, starts, notes && notes->b_is_narrow};
    if (notes) notes->found = NULL;
    if (notes && backend->spgemm->note_columns) {
        notes->found = krill_borrow(context, a->rows + a->entries, sizeof *notes->found);
        if (!notes->found) return KRILL_ERROR_MEMORY;
        backend->spgemm->note_columns(backend, c->rows,
                                      &(krill_note_columns_args){args, notes->found});
    } else {
        backend->spgemm->count_columns(backend, c->rows, &args);
    }
    int64_t entries = 0;
    KRILL_TRY(krill_starts_from_lengths(krill_own_scratch(context), c->rows, starts, &entries));
    KRILL_TRY(krill_check_result_count(c, entries));
    krill_copy_indices(context, c->rows + 1, (krill_indices){starts, true, 0}, KRILL_IDENTITY,
                       c->row_start);
    krill_give_back(context, starts);
    c->entries = entries;
    return KRILL_SUCCESS;
}

void krill_spgemm_recall(krill_context *context, const krill_csr *a, const krill_csr *b,
                         const krill_csr *c, krill_spgemm_notes notes) {
    krill_backend *backend = context->backend;
    if (notes.found)
        backend->spgemm->recall_columns(backend, c->rows,
                                        &(krill_recall_columns_args){*a, *b, *c, notes.found});
    else
        backend->spgemm->list_columns(
            backend, c->rows, &(krill_list_columns_args){*a, *b, *c, NULL, notes.b_is_narrow});
    krill_give_back(context, notes.found);
}

krill_status krill_make_product_pattern(krill_context *context, const krill_csr *a,
                                        const krill_csr *b, krill_block_use use, krill_csr *c) {
    *c = (krill_csr){.rows = a->rows,
                     .cols = b->cols,
                     .row_start = krill_new_indices(context, a->rows + 1, true, use)};
    if (!c->row_start.data) return KRILL_ERROR_MEMORY;
    krill_spgemm_notes notes = {.b_is_narrow = false};
    KRILL_TRY(krill_spgemm_count(context, a, b, c, &notes));
    c->columns = krill_new_indices(context, c->entries, false, use);
    if (!c->columns.data) return KRILL_ERROR_MEMORY;
    krill_spgemm_recall(context, a, b, c, notes);
    return KRILL_SUCCESS;
}

krill_status krill_spgemm_pattern(krill_context *context, const krill_csr *a, const krill_csr *b,
                                  const krill_csr *c, bool verify) {
    const krill_list_columns_args args = {*a, *b, *c, verify ? krill_zeroed_maxima(context) : NULL,
                                          false};
    context->backend->spgemm->list_columns(context->backend, c->rows, &args);
    if (!verify) return KRILL_SUCCESS;
    krill_maxima found;
    KRILL_TRY(krill_fetch(context, &found, args.maxima, sizeof found));
    const int64_t row = krill_first_noted(found.slot[KRILL_FIRST_MISCOUNTED_ROW]);
    if (row < 0 && (c->rows > 0 || c->entries == 0)) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_SIZE,
                      "C's row starts and its %" PRId64 " entries are not those of this product, "
                      "at row %" PRId64 "; count it first",
                      c->entries, (row < 0 ? 0 : row) + a->row_start.base);
}

void krill_spgemm_numbers(krill_context *context, const krill_csr *a, const krill_csr *b,
                          const krill_csr *c, krill_spgemm_values values) {
    krill_backend *backend = context->backend;
    krill_maxima *b_order = NULL;
    /* Only a GPU adds several terms of one row of B at once. */
    if (!values.b_has_no_repeats && backend->device != KRILL_ON_HOST) {
        b_order = krill_zeroed_maxima(context);
        backend->inspect->check_columns(backend, b->entries,
                                        &(krill_check_columns_args){*b, b_order});
    }
    backend->spgemm_values[values.type].add_terms(
        backend, c->rows,
        &(krill_add_terms_args){*a, *b, *c, values.a, values.b, values.c, b_order,
                                values.b_is_narrow});
}
