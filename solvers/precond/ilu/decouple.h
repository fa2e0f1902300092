/* D^-1 A, where D has the diagonal blocks of the nodes, in a pattern of full blocks. ILU(0) of that
 * is block ILU(0) of A. */
#ifndef KRILL_SOLVERS_PRECOND_ILU_DECOUPLE_H
#define KRILL_SOLVERS_PRECOND_ILU_DECOUPLE_H

#include "solvers/precond/preconditioner.h"

enum { KRILL_LARGEST_DECOUPLED_NODE = 32 };

/* It starts as zero bytes, and what it holds is kept. */
typedef struct krill_decoupling {
    int32_t block;
    krill_csr pattern; /* in the form of an assembly's; the subject's own if its blocks are full */
    void *inverses;    /* null if the blocks are only filled */
    void *scaled;      /* a vector */
} krill_decoupling;

/* For a `block` that divides the rows. */
krill_status krill_plan_decoupling(const krill_subject *subject, int32_t block, bool scales,
                                   krill_decoupling *made);

/* Gives the values in that pattern, which are to be given back unless they are the subject's. */
krill_status krill_decouple(const krill_decoupling *self, const krill_subject *subject,
                            const void **values);

/* Gives D^-1 x, or x itself if it does not scale. */
const void *krill_decouple_vector(const krill_decoupling *self, const krill_space *space,
                                  const void *x, const int32_t *skip);

#endif
