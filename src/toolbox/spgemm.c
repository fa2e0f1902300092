/* The public calls for sparse times sparse. */
#include "src/toolbox/spgemm.h"

#include "src/matrix/spgemm.h"

#include <krill/sparse_product.h>

#include <inttypes.h>

krill_status krill_check_csr_pattern(const krill_matrix *matrix, const char *name,
                                     krill_matrix *pattern) {
    if (!matrix) return KRILL_FAIL(KRILL_ERROR_NULL, "%s is null", name);
    *pattern = *matrix;
    pattern->values = krill_no_array();
    return krill_check_matrix(pattern, KRILL_FORMAT(KRILL_CSR), false, name);
}

krill_status krill_check_shape(const krill_matrix *matrix, int64_t rows, int64_t cols,
                               const char *name) {
    if (matrix->rows == rows && matrix->cols == cols) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_SIZE,
                      "%s is %" PRId64 " by %" PRId64 " but must be %" PRId64 " by %" PRId64, name,
                      matrix->rows, matrix->cols, rows, cols);
}

krill_status krill_check_operand_types(const krill_matrix *a, const krill_matrix *b,
                                       const krill_matrix *c) {
    if (a->values.type == c->values.type && b->values.type == c->values.type) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_TYPE,
                      "the values of A, B and C must have one type, but are %s, %s and %s",
                      krill_type_name(a->values.type), krill_type_name(b->values.type),
                      krill_type_name(c->values.type));
}

krill_status krill_stage_for_count(krill_context *context, const krill_matrix *c, int64_t rows,
                                   int64_t cols, krill_csr *staged) {
    if (!c) return KRILL_FAIL(KRILL_ERROR_NULL, "C is null");
    krill_matrix bare = *c;
    bare.entries = 0;
    bare.column = bare.values = krill_no_array();
    KRILL_TRY(krill_check_matrix(&bare, KRILL_FORMAT(KRILL_CSR), false, "C"));
    KRILL_TRY(krill_check_shape(c, rows, cols, "C"));
    KRILL_TRY(krill_check_indices(&c->row, rows + 1, "the array of row starts of C"));
    *staged = (krill_csr){
        .rows = rows, .cols = cols, .row_start = {NULL, c->row.type == KRILL_INT64, c->base}};
    return krill_stage_output(context, &c->row, rows + 1, KRILL_STAGE_ROOM,
                              &staged->row_start.data);
}

/* A and B, as described and then as staged. */
typedef struct factors {
    krill_matrix given[2];
    krill_staged staged[2];
    krill_csr a, b;
} factors;

static krill_status check_factors(const krill_matrix *a, const krill_matrix *b, factors *both) {
    KRILL_TRY(krill_check_csr_pattern(a, "A", &both->given[0]));
    KRILL_TRY(krill_check_csr_pattern(b, "B", &both->given[1]));
    return krill_check_shape(b, a->cols, b->cols, "B");
}

static krill_status stage_factors(krill_context *context, bool waits, factors *both) {
    for (int32_t f = 0; f < 2; f++)
        KRILL_TRY(krill_stage_matrix(context, &both->given[f], KRILL_READ, KRILL_READ, KRILL_READ,
                                     &both->staged[f]));
    both->a = krill_compressed(&both->staged[0]);
    both->b = krill_compressed(&both->staged[1]);
    if (!krill_should_check(context, waits)) return KRILL_SUCCESS;
    KRILL_TRY(krill_validate_indices(context, &both->staged[0], "A"));
    return krill_validate_indices(context, &both->staged[1], "B");
}

static krill_status count(krill_context *context, const krill_matrix *a, const krill_matrix *b,
                          krill_matrix *c) {
    factors both;
    krill_csr product;
    KRILL_TRY(check_factors(a, b, &both));
    KRILL_TRY(krill_stage_for_count(context, c, a->rows, b->cols, &product));
    KRILL_TRY(stage_factors(context, true, &both));
    KRILL_TRY(krill_spgemm_count(context, &both.a, &both.b, &product, NULL));
    c->entries = product.entries;
    return KRILL_SUCCESS;
}

krill_status krill_sparse_product_count(krill_context *context, const krill_matrix *a,
                                        const krill_matrix *b, krill_matrix *c) {
    KRILL_TRY(krill_begin_call(context, "sparse_product_count(%s, %s)",
                               krill_shown_matrix(context, a).text,
                               krill_shown_matrix(context, b).text));
    return krill_end_call(context, count(context, a, b, c));
}

static krill_status multiply(krill_context *context, const krill_matrix *a, const krill_matrix *b,
                             const krill_matrix *c) {
    factors both;
    KRILL_TRY(check_factors(a, b, &both));
    KRILL_TRY(krill_check_matrix(c, KRILL_FORMAT(KRILL_CSR), false, "C"));
    KRILL_TRY(krill_check_shape(c, a->rows, b->cols, "C"));
    const bool has_values = c->values.type != KRILL_NO_TYPE;
    if (has_values) {
        KRILL_TRY(krill_check_matrix(a, KRILL_FORMAT(KRILL_CSR), true, "A"));
        KRILL_TRY(krill_check_matrix(b, KRILL_FORMAT(KRILL_CSR), true, "B"));
        KRILL_TRY(krill_check_operand_types(a, b, c));
        both.given[0] = *a;
        both.given[1] = *b;
    }

    krill_staged result;
    KRILL_TRY(krill_stage_matrix(context, c, KRILL_READ, KRILL_WRITE, KRILL_WRITE, &result));
    KRILL_TRY(stage_factors(context, false, &both));
    const krill_csr product = krill_compressed(&result);
    KRILL_TRY(krill_spgemm_pattern(context, &both.a, &both.b, &product,
                                   krill_should_check(context, false)));
    if (has_values)
        krill_spgemm_numbers(context, &both.a, &both.b, &product,
                             (krill_spgemm_values){result.type, both.staged[0].values,
                                                   both.staged[1].values, result.values, false,
                                                   false});
    return KRILL_SUCCESS;
}

krill_status krill_sparse_product(krill_context *context, const krill_matrix *a,
                                  const krill_matrix *b, const krill_matrix *c) {
    KRILL_TRY(
        krill_begin_call(context, "sparse_product(%s, %s, %s)", krill_shown_matrix(context, a).text,
                         krill_shown_matrix(context, b).text, krill_shown_matrix(context, c).text));
    return krill_end_call(context, multiply(context, a, b, c));
}
