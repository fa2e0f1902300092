#include "solvers/system/transform.h"

#include "solvers/precond/jacobi/jacobi.h"

void krill_apply_row_scaling(const krill_transform *transform, bool undoes, const void *x, void *y,
                             const int32_t *skip) {
    const krill_space *space = &transform->matrix.space;
    const krill_transform_terms *terms = &transform->terms;
    krill_verify_kernels_of(space)->equilibrate(
        space->context->backend, space->length,
        &(krill_equilibrate_args){x, terms->sizes, krill_magnitude_noted(terms->middle), undoes, y,
                                  skip});
}

static void apply_unless(krill_operator map, const int32_t *skip, const void *x, void *y) {
    map.skip = skip;
    map.apply(&map, x, y);
}

static void finish_product(const krill_operator *self, const int32_t *skip, void *y) {
    const krill_transform *transform = self->data;
    if (transform->terms.middle) krill_apply_row_scaling(transform, false, y, y, skip);
    krill_deflate(&self->space, &transform->terms.deflated, y);
}

static void multiply(const krill_operator *self, const void *x, void *y) {
    const krill_transform *transform = self->data;
    apply_unless(transform->matrix, self->skip, x, y);
    finish_product(self, self->skip, y);
}

static void multiply_many(const krill_operator *self, const krill_columns *columns, void *room) {
    const krill_operator *matrix = &((const krill_transform *)self->data)->matrix;
    matrix->many.apply(matrix, columns, room);
    for (int32_t c = 0; c < columns->count; c++)
        finish_product(self, krill_flag_of(columns, c), krill_y_of(columns, c));
}

static krill_for_many wrapped(krill_for_many given, void (*apply)(const krill_operator *,
                                                                  const krill_columns *, void *)) {
    if (given.apply) given.apply = apply;
    return given;
}

static void multiply_and_dot(const krill_operator *self, const void *x, void *y, const void *with,
                             const krill_outcome *outcome) {
    const krill_space *space = &self->space;
    apply_unless(*self, &outcome->krylov->halt, x, y);
    krill_vector_kernels_of(space)->dot(space->context->backend, space->length,
                                        &(krill_dot_args){with, y, *outcome});
}

krill_operator krill_transformed_matrix(const krill_transform *transform) {
    if (!transform->terms.middle && transform->terms.deflated.dimension == 0)
        return transform->matrix;
    return (krill_operator){.space = transform->matrix.space,
                            .data = transform,
                            .waits = transform->matrix.waits,
                            .apply = multiply,
                            .apply_and_dot = multiply_and_dot,
                            .many = wrapped(transform->matrix.many, multiply_many)};
}

static void precondition(const krill_operator *self, const void *x, void *y) {
    const krill_transform *transform = self->data;
    krill_apply_row_scaling(transform, true, x, transform->work, self->skip);
    apply_unless(transform->preconditioner, self->skip, transform->work, y);
}

static void precondition_many(const krill_operator *self, const krill_columns *columns,
                              void *room) {
    const krill_transform *transform = self->data;
    krill_columns scaled = *columns;
    scaled.x = columns->y;
    for (int32_t c = 0; c < columns->count; c++)
        krill_apply_row_scaling(transform, true, krill_x_of(columns, c), krill_y_of(columns, c),
                                krill_flag_of(columns, c));
    transform->preconditioner.many.apply(&transform->preconditioner, &scaled, room);
}

krill_operator krill_transformed_preconditioner(const krill_transform *transform) {
    const krill_operator *given = &transform->preconditioner;
    if (given->is_diagonal && transform->terms.diagonal)
        return krill_diagonal_operator(&given->space, transform->terms.diagonal);
    if (given->is_diagonal || !transform->terms.middle) return *given;
    return (krill_operator){.space = given->space,
                            .data = transform,
                            .waits = given->waits,
                            .apply = precondition,
                            .many = wrapped(given->many, precondition_many)};
}
