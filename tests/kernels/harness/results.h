/* The results of products. One in CSR is counted first, and lies in the setting's place for x. */
#ifndef KRILL_TESTS_KERNELS_RESULTS_H
#define KRILL_TESTS_KERNELS_RESULTS_H

#include "tests/kernels/harness/matrices.h"

/* With room for its row starts only. */
krill_matrix uncounted(const setting *s, int64_t rows, int64_t cols);

/* New columns and values for exactly its entries, which hold nothing valid. */
void give_room(const setting *s, krill_matrix *c);

/* Each entry is a sum of so many products of two random values. */
typedef struct expected {
    const sparse *matrix;
    const int64_t *terms;
} expected;

/* `a` must be in the order of its rows. */
int64_t *row_starts_of(const sparse *a);

/* By listing every term and sorting them. `b` must be in the order of its rows. */
expected serial_product(const sparse *a, const sparse *b);

/* The same entries in the same order, with values that differ by rounding at most. */
void expect_result(const krill_matrix *c, expected wanted);

/* alpha a x + beta y, to within rounding, for a sorted matrix. With beta = 0, y is not read. */
void expect_vector(krill_array result, number alpha, const sparse *a, const number *x, number beta,
                   const number *y);

#endif
