#include <krill/triangular.h>

#include "kernels/sparse/prepared/analysis.h"
#include "src/matrix/assemble.h"
#include "src/matrix/matrix.h"
#include "src/matrix/triangular.h"

#include <inttypes.h>

/* It is a block of its context's host memory, and the owner of its other blocks. */
struct krill_trisolver {
    krill_context *context;
    int32_t base;
    bool conjugates;
    krill_assembly assembly;
    krill_indices source; /* of the triangle's entries */
    krill_triangle triangle;
};

static krill_status invert_diagonal(const krill_trisolver *self, const void *values) {
    krill_context *context = self->context;
    const krill_space *space = &self->triangle.space;
    const krill_analyse_chunks_args args = {
        .pattern = self->assembly.pattern,
        .values = values,
        .inverse_diagonal = krill_borrow(context, space->length, krill_element_size(space)),
        .maxima = krill_zeroed_maxima(context)};
    if (!args.inverse_diagonal) return KRILL_ERROR_MEMORY;
    context->backend->analysis[space->type].analyse_chunks(
        context->backend, krill_count_chunks(space->length, 0), &args);
    krill_maxima found;
    KRILL_TRY(krill_fetch(context, &found, args.maxima, sizeof found));
    const int64_t singular = krill_first_noted(found.slot[KRILL_FIRST_SINGULAR]);
    if (singular >= 0)
        return KRILL_FAIL(KRILL_ERROR_VALUE, "row %" PRId64 " has %s, so the triangle is singular",
                          singular / 2 + self->base,
                          singular % 2 == 0 ? "no diagonal entry"
                                            : "a zero diagonal entry, or one with no inverse");
    krill_run_copy(space, args.inverse_diagonal, self->triangle.inverse_diagonal);
    return KRILL_SUCCESS;
}

static krill_status load(const krill_trisolver *self, const krill_array *values) {
    const krill_triangle *triangle = &self->triangle;
    const krill_space *space = &triangle->space;
    const void *assembled = NULL;
    KRILL_TRY(krill_check_parts(&self->assembly, space->type, 1, values));
    KRILL_TRY(
        krill_assemble_values(self->context, &self->assembly, space->type, values, &assembled));
    if (triangle->inverse_diagonal) KRILL_TRY(invert_diagonal(self, assembled));
    krill_gather_triangle(triangle, self->source, assembled);
    if (self->conjugates)
        krill_run_conjugate(
            &(krill_space){self->context, space->type, triangle->pattern.entries, NULL},
            triangle->values, triangle->values);
    if (self->conjugates && triangle->inverse_diagonal)
        krill_run_conjugate(space, triangle->inverse_diagonal, triangle->inverse_diagonal);
    krill_load_triangle(triangle);
    return KRILL_SUCCESS;
}

static krill_status check_request(int32_t operation, int32_t part, const krill_matrix *matrix) {
    if (operation < KRILL_AS_IS || operation > KRILL_ADJOINT)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "unknown operation %" PRId32 "; the choices are KRILL_AS_IS, "
                          "KRILL_TRANSPOSE, KRILL_CONJUGATE, KRILL_ADJOINT",
                          operation);
    if (part < KRILL_LOWER_TRIANGLE || part > KRILL_UPPER_TRIANGLE + KRILL_UNIT_DIAGONAL)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "unknown part %" PRId32 "; it is KRILL_LOWER_TRIANGLE or "
                          "KRILL_UPPER_TRIANGLE, and may add KRILL_UNIT_DIAGONAL",
                          part);
    KRILL_TRY(krill_check_matrix(matrix, KRILL_SPARSE_FORMATS & ~KRILL_FORMAT(KRILL_BSR), true,
                                 "the matrix"));
    if (matrix->rows != matrix->cols)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "the matrix is %" PRId64 " by %" PRId64 ", but it must be square",
                          matrix->rows, matrix->cols);
    return KRILL_SUCCESS;
}

static krill_status build(krill_trisolver *self, int32_t operation, int32_t part,
                          const krill_matrix *matrix) {
    krill_context *context = self->context;
    const bool transposes = (operation & KRILL_TRANSPOSE) != 0;
    const krill_triangle_form form = {.is_upper =
                                          ((part & KRILL_UPPER_TRIANGLE) != 0) != transposes,
                                      .has_unit_diagonal = (part & KRILL_UNIT_DIAGONAL) != 0,
                                      .trisolve = context->options.trisolve};
    krill_staged given;
    KRILL_TRY(krill_stage_matrix(context, matrix, KRILL_READ, KRILL_READ, KRILL_READ, &given));
    KRILL_TRY(krill_assemble_staged(context, given, transposes, "the matrix", &self->assembly));
    self->conjugates = operation & KRILL_CONJUGATE && krill_is_complex(given.type);

    krill_csr strict;
    KRILL_TRY(krill_extract_triangle(context, &self->assembly.pattern, form.is_upper, &strict,
                                     &self->source));
    KRILL_TRY(krill_analyse_triangle(&(krill_space){context, given.type, given.rows, NULL}, &strict,
                                     form, &self->triangle));
    const krill_array values = krill_array_of(given.values, given.type, given.entries);
    KRILL_TRY(load(self, &values));
    krill_context_trim(context);
    return krill_wait(context);
}

static krill_status set_up(krill_context *context, int32_t operation, int32_t part,
                           const krill_matrix *matrix, krill_trisolver **made) {
    if (!made) return KRILL_FAIL(KRILL_ERROR_NULL, "the place for the triangular solver is null");
    KRILL_TRY(check_request(operation, part, matrix));
    krill_trisolver *self = krill_pool_take(&context->host.pool, 1, sizeof *self, KRILL_BLOCK_KEPT);
    if (!self) return KRILL_ERROR_MEMORY;
    *self = (krill_trisolver){.context = context, .base = matrix->base};
    krill_set_owner(context, self);
    const krill_status status = build(self, operation, part, matrix);
    krill_set_owner(context, NULL);
    if (status == KRILL_SUCCESS)
        *made = self;
    else
        krill_free_owner(context, self);
    return status;
}

krill_status krill_trisolver_setup(krill_context *context, int32_t operation, int32_t part,
                                   const krill_matrix *matrix, krill_trisolver **trisolver) {
    if (trisolver) *trisolver = NULL;
    KRILL_TRY(krill_begin_call(context, "trisolver_setup(%" PRId32 ", %" PRId32 ", %s)", operation,
                               part, krill_shown_matrix(context, matrix).text));
    return krill_end_call(context, set_up(context, operation, part, matrix, trisolver));
}

krill_status krill_trisolver_update(krill_trisolver *trisolver, krill_array values) {
    if (!trisolver) return KRILL_FAIL(KRILL_ERROR_NULL, "the triangular solver is null");
    krill_context *context = trisolver->context;
    KRILL_TRY(
        krill_begin_call(context, "trisolver_update(%s)", krill_shown(context, &values).text));
    return krill_end_call(context, load(trisolver, &values));
}

static krill_status solve(const krill_triangle *triangle, const krill_array *b,
                          const krill_array *x) {
    const krill_space *space = &triangle->space;
    void *staged_b = NULL;
    void *staged_x = NULL;
    KRILL_TRY(krill_check_array(b, space->type, space->length, "b"));
    KRILL_TRY(krill_check_array(x, space->type, space->length, "x"));
    KRILL_TRY(krill_stage(space->context, b, space->length, KRILL_STAGE_CONTENTS, &staged_b));
    KRILL_TRY(krill_stage_output(space->context, x, space->length, KRILL_STAGE_ROOM, &staged_x));
    krill_solve_triangle(triangle, staged_b, staged_x, NULL);
    return KRILL_SUCCESS;
}

krill_status krill_trisolver_solve(krill_trisolver *trisolver, krill_array b, krill_array x) {
    if (!trisolver) return KRILL_FAIL(KRILL_ERROR_NULL, "the triangular solver is null");
    krill_context *context = trisolver->context;
    KRILL_TRY(krill_begin_call(context, "trisolver_solve(%s, %s)", krill_shown(context, &b).text,
                               krill_shown(context, &x).text));
    return krill_end_call(context, solve(&trisolver->triangle, &b, &x));
}

krill_status krill_trisolver_destroy(krill_trisolver **trisolver) {
    if (!trisolver || !*trisolver) return KRILL_SUCCESS;
    krill_context *context = (*trisolver)->context;
    KRILL_TRY(krill_begin_call(context, "trisolver_destroy()"));
    krill_free_owner(context, *trisolver);
    *trisolver = NULL;
    return krill_end_call(context, KRILL_SUCCESS);
}
