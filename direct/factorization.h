/* Sparse factors by MUMPS. The program is built once with real.c and once with complex.c. */
#ifndef KRILL_DIRECT_FACTORIZATION_H
#define KRILL_DIRECT_FACTORIZATION_H

#include "direct/pattern.h"

extern const int64_t DOUBLES_IN_VALUE;

typedef struct factorization factorization;

/* It refers to the pattern's arrays. */
factorization *open_factorization(const krill_direct_header *header, sparse_pattern pattern);

/* The analysis is kept, unless the values call for another form. They are overwritten, and
 * have room for one more. */
krill_direct_reply factor(factorization *f, const krill_direct_request *request, double *values);

/* Replaces right-hand sides, one after another, by their solutions. */
krill_direct_reply solve_with(factorization *f, int32_t count, double *vectors);

#endif
