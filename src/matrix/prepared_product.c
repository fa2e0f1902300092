#include "src/matrix/prepared_product.h"

#include "kernels/sparse/prepared/product.h"
#include "src/runtime/gather.h"
#include "src/runtime/scratch.h"

/* In place: z = alpha A x + beta z. */
static void run_csrmv(krill_backend *backend, const krill_prepared_matrix *matrix,
                      const krill_scaled_product *product, const int32_t *skip) {
    const krill_csrmv_args args = {.pattern = matrix->pattern,
                                   .values = matrix->in_use.values,
                                   .x = product->x,
                                   .y = product->z,
                                   .alpha = product->alpha,
                                   .beta = product->beta,
                                   .extended = product->extended,
                                   .skip = skip,
                                   .scratch = matrix->csrmv_scratch};
    if (matrix->panels.count > 0 && !product->extended)
        krill_multiply_by_panels(backend, matrix->type, &matrix->panels, &args);
    else
        backend->csrmv[matrix->type].csrmv(backend, matrix->pattern.rows, &args);
}

static void reorder(krill_context *context, const krill_prepared_matrix *matrix, int32_t *order,
                    const void *from, void *to) {
    krill_gather_elements(context, matrix->type, matrix->pattern.rows,
                          (krill_indices){order, false, 0}, from, to);
}

static void run_packed(const krill_context *context, const krill_prepared_matrix *matrix,
                       const krill_scaled_product *product) {
    krill_backend *backend = context->backend;
    const krill_product_kernels *kernels = &backend->product[matrix->type];
    const krill_product_args args = {matrix->in_use, product->alpha, product->beta,
                                     product->x,     product->y,     product->z};
    if (product->extended)
        kernels->extended_product(
            backend, matrix->pattern.rows,
            &(krill_extended_product_args){args, product->sizes, !context->ranks});
    else
        kernels->product(backend, matrix->pattern.rows, &args);
}

static void run_renumbered(krill_context *context, const krill_prepared_matrix *matrix,
                           const krill_scaled_product *product) {
    const krill_renumbering *inner = &matrix->renumbering;
    reorder(context, matrix, matrix->in_use.order, product->x, inner->x);
    if (!krill_is_known_zero(&product->beta))
        reorder(context, matrix, matrix->in_use.order, product->y, inner->y);
    run_packed(context, matrix,
               &(krill_scaled_product){product->alpha, product->beta, inner->x, inner->y, inner->y,
                                       product->extended, product->sizes});
    reorder(context, matrix, inner->place, inner->y, product->z);
}

/* The long rows' part of y is taken first, since z may be y. */
static void run_with_long_rows(krill_context *context, const krill_prepared_matrix *matrix,
                               const krill_scaled_product *product) {
    krill_backend *backend = context->backend;
    const krill_long_rows *rows = &matrix->long_rows;
    const int64_t count = rows->pattern.rows;
    krill_csrmv_args args =
        krill_product_of_long_rows(rows, matrix->type, matrix->in_use.values, product->x);
    args.alpha = product->alpha;
    args.beta = product->beta;
    args.extended = product->extended;
    if (!krill_is_known_zero(&product->beta))
        krill_gather_elements(context, matrix->type, count, (krill_indices){rows->list, false, 0},
                              product->y, args.y);
    if (product->sizes)
        backend->verify[matrix->type].size_rows(
            backend, count,
            &(krill_size_rows_args){args.pattern, args.values, KRILL_MOST_TEAM_BITS, args.x, args.y,
                                    rows->sizes});
    backend->csrmv[matrix->type].csrmv(backend, count, &args);
    run_packed(context, matrix, product);
    backend->product[matrix->type].finish_listed_rows(
        backend, count,
        &(krill_finish_listed_rows_args){rows->list, NULL, args.y, product->z, rows->sizes,
                                         product->sizes, NULL});
}

void krill_add_long_rows(krill_backend *backend, const krill_prepared_matrix *matrix,
                         const double *weight, const void *x, void *y, const int32_t *skip) {
    const krill_long_rows *rows = &matrix->long_rows;
    krill_csrmv_args args =
        krill_product_of_long_rows(rows, matrix->type, matrix->in_use.values, x);
    args.skip = skip;
    backend->csrmv[matrix->type].csrmv(backend, rows->pattern.rows, &args);
    backend->product[matrix->type].finish_listed_rows(
        backend, rows->pattern.rows,
        &(krill_finish_listed_rows_args){rows->list, weight, args.y, y, NULL, NULL, skip});
}

void krill_run_scaled_product(krill_context *context, const krill_prepared_matrix *matrix,
                              const krill_scaled_product *product) {
    krill_backend *backend = context->backend;
    const int64_t rows = matrix->pattern.rows;
    if (matrix->in_use.layout == KRILL_MERGE_CSR) {
        if (product->y != product->z)
            krill_run_copy(&(krill_space){context, matrix->type, rows, NULL}, product->y,
                           product->z);
        run_csrmv(backend, matrix, product, NULL);
        /* Some rows are very long, so each gets the largest team. */
        if (product->sizes)
            backend->verify[matrix->type].size_rows(
                backend, rows,
                &(krill_size_rows_args){matrix->pattern, matrix->in_use.values,
                                        KRILL_MOST_TEAM_BITS, product->x, product->y,
                                        product->sizes});
    } else if (matrix->in_use.order) {
        run_renumbered(context, matrix, product);
    } else if (matrix->long_rows.list) {
        run_with_long_rows(context, matrix, product);
    } else {
        run_packed(context, matrix, product);
    }
}

static krill_scaled_product plain_product(const void *x, void *y) {
    return (krill_scaled_product){krill_constant(1, 0), krill_constant(0, 0), x, y, y, false, NULL};
}

static void apply(const krill_operator *self, const void *x, void *y) {
    const krill_scaled_product product = plain_product(x, y);
    krill_run_scaled_product(self->space.context, self->data, &product);
}

static void apply_and_dot(const krill_operator *self, const void *x, void *y, const void *with,
                          const krill_outcome *outcome) {
    const krill_prepared_matrix *matrix = self->data;
    krill_backend *backend = self->space.context->backend;
    const int64_t rows = matrix->pattern.rows;
    const bool is_csr = matrix->in_use.layout == KRILL_MERGE_CSR;
    if (!is_csr && !matrix->in_use.order && !matrix->long_rows.list) {
        backend->product[matrix->type].product_and_dot(
            backend, rows, &(krill_product_and_dot_args){matrix->in_use, x, y, with, *outcome});
        return;
    }
    const krill_scaled_product product = plain_product(x, y);
    if (is_csr)
        run_csrmv(backend, matrix, &product, outcome->krylov ? &outcome->krylov->halt : NULL);
    else
        krill_run_scaled_product(self->space.context, matrix, &product);
    backend->vector[matrix->type].dot(backend, rows,
                                      &(krill_dot_args){.x = with, .y = y, .outcome = *outcome});
}

static void residual(const krill_operator *self, const void *x, const void *b, void *r,
                     krill_row_sizes *sizes) {
    const krill_scaled_product product = {
        krill_constant(-1, 0), krill_constant(1, 0), x, b, r, true, sizes};
    krill_run_scaled_product(self->space.context, self->data, &product);
}

/* The slices' kernel takes the long rows for empty, so they are done again. */
void krill_run_bundle_step(krill_backend *backend, int32_t type, int64_t count,
                           const krill_prepared_matrix *matrix, krill_relax_bundle_args args) {
    const krill_bundle_kernels *kernels = &backend->bundle[type];
    kernels->relax_bundle(backend, count, &args);
    if (!matrix || !matrix->long_rows.list) return;
    const krill_long_rows *rows = &matrix->long_rows;
    const krill_csrmv_args product =
        krill_product_of_long_rows(rows, matrix->type, matrix->in_use.values, NULL);
    args.step.matrix = (krill_packed){.layout = KRILL_BY_ROWS, .values = (void *)product.values};
    args.step.pattern = rows->pattern;
    args.step.shape = (krill_block_shape){1, 1};
    args.listed = rows->list;
    kernels->relax_bundle(backend, rows->pattern.rows, &args);
}

static void apply_to_many(const krill_operator *self, const krill_columns *columns, void *room) {
    const krill_prepared_matrix *matrix = self->data;
    krill_backend *backend = self->space.context->backend;
    const krill_loose_vectors vectors = {*columns, krill_is_single(matrix->type), NULL};
    const int32_t bits = krill_width_bits_for(backend, columns->count);
    backend->bundle[matrix->type].make_bundle(
        backend, matrix->pattern.rows,
        &(krill_make_bundle_args){vectors, matrix->in_use.order, bits, room});
    krill_run_bundle_step(backend, matrix->type, matrix->pattern.rows, matrix,
                          (krill_relax_bundle_args){.step = {.matrix = matrix->in_use, .x = room},
                                                    .width_bits = bits,
                                                    .to = vectors});
}

/* At most a group of threads shares a row, and the whole step waits for the longest. */
enum { LONGEST_BUNDLED_ROW = 2048 };

bool krill_suits_bundles(const krill_prepared_matrix *matrix) {
    return matrix->general.layout != KRILL_MERGE_CSR &&
           matrix->long_rows.longest <= LONGEST_BUNDLED_ROW &&
           matrix->pattern.rows == matrix->pattern.cols;
}

static bool outweighs_vectors(const krill_context *context, const krill_prepared_matrix *matrix) {
    const int64_t least = context->backend->device == KRILL_ON_HOST ? 24 : 12;
    const int64_t stored = matrix->dia_size > 0 ? matrix->dia_size : matrix->general_size;
    return stored >= least * matrix->pattern.rows;
}

static krill_for_many means_for_many(const krill_context *context,
                                     const krill_prepared_matrix *matrix) {
    if (!krill_suits_bundles(matrix)) return (krill_for_many){.apply = NULL};
    return (krill_for_many){
        apply_to_many, krill_room_for(matrix->pattern.rows, (size_t)krill_type_size(matrix->type)),
        outweighs_vectors(context, matrix), false};
}

krill_operator krill_matrix_operator(krill_context *context, const krill_prepared_matrix *matrix) {
    return (krill_operator){.space = {context, matrix->type, matrix->pattern.rows},
                            .data = matrix,
                            .apply = apply,
                            .apply_and_dot = apply_and_dot,
                            .residual = residual,
                            .many = means_for_many(context, matrix)};
}
