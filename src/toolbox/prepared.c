#include <krill/prepared.h>

#include "src/distributed/analysis.h"
#include "src/matrix/matrix.h"
#include "src/matrix/prepared_product.h"

#include <inttypes.h>

/* It is a block of its context's host memory, and the owner of its other blocks. */
struct krill_prepared {
    krill_context *context;
    int32_t operation;
    krill_assembly assembly;
    krill_prepared_matrix matrix;
    krill_value_facts facts;
};

static krill_status load(krill_prepared *prepared, const krill_array *values) {
    krill_context *context = prepared->context;
    const krill_csr *pattern = &prepared->assembly.pattern;
    const int32_t type = prepared->matrix.type;
    const void *assembled = NULL;
    KRILL_TRY(krill_check_parts(&prepared->assembly, type, 1, values));
    KRILL_TRY(krill_assemble_values(context, &prepared->assembly, type, values, &assembled));

    if (prepared->operation & KRILL_CONJUGATE && krill_is_complex(type)) {
        assembled = krill_borrow_conjugates(&(krill_space){context, type, pattern->entries, NULL},
                                            assembled);
        if (!assembled) return KRILL_ERROR_MEMORY;
    }
    const bool fits_dia = prepared->matrix.dia_size > 0;
    krill_value_facts *facts = &prepared->facts;
    const krill_distributed_matrix whole = {.square = prepared->matrix,
                                            .offdiag = {.boundary = {.whole = *pattern}}};
    if (fits_dia) KRILL_TRY(krill_analyse_values(context, &whole, assembled, NULL, facts));
    return krill_load_values(context, &prepared->matrix, assembled,
                             fits_dia && facts->bad_row < 0 && facts->asymmetry == 0);
}

static krill_status build(krill_prepared *prepared, const krill_matrix *matrix) {
    krill_context *context = prepared->context;
    krill_staged given;
    KRILL_TRY(krill_check_operation(prepared->operation));
    KRILL_TRY(krill_check_matrix(matrix, KRILL_SPARSE_FORMATS & ~KRILL_FORMAT(KRILL_BSR), true,
                                 "the matrix"));
    KRILL_TRY(krill_stage_matrix(context, matrix, KRILL_READ, KRILL_READ, KRILL_READ, &given));
    KRILL_TRY(krill_assemble_staged(context, given, (prepared->operation & KRILL_TRANSPOSE) != 0,
                                    "the matrix", &prepared->assembly));
    KRILL_TRY(krill_choose_layout(context, &prepared->assembly, given.type, &prepared->matrix));
    if (!(prepared->operation & KRILL_EXTENDED))
        KRILL_TRY(krill_try_panels(context, &prepared->matrix));
    const krill_array values = krill_array_of(given.values, given.type, given.entries);
    KRILL_TRY(load(prepared, &values));
    krill_context_trim(context);
    return krill_wait(context);
}

static krill_status prepare(krill_context *context, int32_t operation, const krill_matrix *matrix,
                            krill_prepared **made) {
    if (!made) return KRILL_FAIL(KRILL_ERROR_NULL, "the place for the prepared matrix is null");
    krill_prepared *prepared =
        krill_pool_take(&context->host.pool, 1, sizeof *prepared, KRILL_BLOCK_KEPT);
    if (!prepared) return KRILL_ERROR_MEMORY;
    *prepared = (krill_prepared){.context = context, .operation = operation};
    krill_set_owner(context, prepared);
    const krill_status status = build(prepared, matrix);
    krill_set_owner(context, NULL);
    if (status == KRILL_SUCCESS)
        *made = prepared;
    else
        krill_free_owner(context, prepared);
    return status;
}

krill_status krill_prepared_setup(krill_context *context, int32_t operation,
                                  const krill_matrix *matrix, krill_prepared **prepared) {
    if (prepared) *prepared = NULL;
    KRILL_TRY(krill_begin_call(context, "prepared_setup(%" PRId32 ", %s)", operation,
                               krill_shown_matrix(context, matrix).text));
    return krill_end_call(context, prepare(context, operation, matrix, prepared));
}

krill_status krill_prepared_update(krill_prepared *prepared, krill_array values) {
    if (!prepared) return KRILL_FAIL(KRILL_ERROR_NULL, "the prepared matrix is null");
    krill_context *context = prepared->context;
    KRILL_TRY(krill_begin_call(context, "prepared_update(%s)", krill_shown(context, &values).text));
    krill_set_owner(context, prepared);
    const krill_status status = load(prepared, &values);
    krill_set_owner(context, NULL);
    return krill_end_call(context, status);
}

static krill_status multiply(const krill_prepared *prepared, const krill_array *alpha,
                             const krill_array *x, const krill_array *beta, const krill_array *y) {
    krill_context *context = prepared->context;
    const krill_prepared_matrix *matrix = &prepared->matrix;
    krill_scaled_product product = {.extended = (prepared->operation & KRILL_EXTENDED) != 0};
    void *staged_x = NULL;
    KRILL_TRY(krill_check_array(x, matrix->type, matrix->pattern.cols, "x"));
    KRILL_TRY(krill_check_array(y, matrix->type, matrix->pattern.rows, "y"));
    KRILL_TRY(krill_stage_coefficient(context, alpha, matrix->type, "alpha", &product.alpha));
    KRILL_TRY(krill_stage_coefficient(context, beta, matrix->type, "beta", &product.beta));
    KRILL_TRY(krill_stage(context, x, matrix->pattern.cols, KRILL_STAGE_CONTENTS, &staged_x));
    KRILL_TRY(krill_stage_output(
        context, y, matrix->pattern.rows,
        krill_is_known_zero(&product.beta) ? KRILL_STAGE_ROOM : KRILL_STAGE_CONTENTS, &product.z));
    product.x = staged_x;
    product.y = product.z;
    krill_run_scaled_product(context, matrix, &product);
    return KRILL_SUCCESS;
}

krill_status krill_prepared_mv(const krill_prepared *prepared, krill_array alpha, krill_array x,
                               krill_array beta, krill_array y) {
    if (!prepared) return KRILL_FAIL(KRILL_ERROR_NULL, "the prepared matrix is null");
    krill_context *context = prepared->context;
    KRILL_TRY(krill_begin_call(context, "prepared_mv(%s, %s, %s, %s)",
                               krill_shown(context, &alpha).text, krill_shown(context, &x).text,
                               krill_shown(context, &beta).text, krill_shown(context, &y).text));
    return krill_end_call(context, multiply(prepared, &alpha, &x, &beta, &y));
}

krill_status krill_prepared_destroy(krill_prepared **prepared) {
    if (!prepared || !*prepared) return KRILL_SUCCESS;
    krill_context *context = (*prepared)->context;
    KRILL_TRY(krill_begin_call(context, "prepared_destroy()"));
    krill_free_owner(context, *prepared);
    *prepared = NULL;
    return krill_end_call(context, KRILL_SUCCESS);
}
