/* A prepared matrix as an operator. */
#ifndef KRILL_SRC_PRODUCT_H
#define KRILL_SRC_PRODUCT_H

#include "src/operator.h"
#include "src/prepare.h"

/* It refers to the matrix, and follows its updates. */
krill_operator krill_matrix_operator(krill_context *context, const krill_prepared_matrix *matrix);

#endif
