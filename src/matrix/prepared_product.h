/* Products with a prepared matrix. */
#ifndef KRILL_SRC_MATRIX_PREPARED_PRODUCT_H
#define KRILL_SRC_MATRIX_PREPARED_PRODUCT_H

#include "kernels/amg/bundle.h"
#include "src/matrix/prepare.h"
#include "src/runtime/operator.h"

/* z = alpha A x + beta y, where z may be y. */
typedef struct krill_scaled_product {
    krill_coefficient alpha, beta;
    const void *x, *y;
    void *z;
    bool extended;
    krill_row_sizes *sizes; /* null, or for an extended product with z apart from y, filled */
} krill_scaled_product;

void krill_run_scaled_product(krill_context *context, const krill_prepared_matrix *matrix,
                              const krill_scaled_product *product);

/* The matrix as an operator. It refers to the matrix, and follows its updates. */
krill_operator krill_matrix_operator(krill_context *context, const krill_prepared_matrix *matrix);

/* y += *weight times the product of the long rows, which a kernel over the slices has left out. */
void krill_add_long_rows(krill_backend *backend, const krill_prepared_matrix *matrix,
                         const double *weight, const void *x, void *y, const int32_t *skip);

/* Whether the kernels of kernels/amg/bundle.h can take it. */
bool krill_suits_bundles(const krill_prepared_matrix *matrix);

/* Runs a step over so many rows, whose y is none of its inputs. `matrix` is the step's, and may be
 * null unless it has long rows. */
void krill_run_bundle_step(krill_backend *backend, int32_t type, int64_t count,
                           const krill_prepared_matrix *matrix, krill_relax_bundle_args args);

#endif
