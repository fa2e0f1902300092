/* The kernels of a V-cycle, typed by the precision of the hierarchy. One fused product
 * serves for smoothing, residuals and both transfers. */
#ifndef KRILL_KERNELS_AMG_RELAX_H
#define KRILL_KERNELS_AMG_RELAX_H

#include "kernels/amg/scale.h"
#include "kernels/sparse/graph/offdiag.h"
#include "kernels/sparse/prepared/prepare.h"

/* They are in the back end's memory, so that a captured graph follows a refresh. */
typedef struct krill_weights {
    double own, b, product;
} krill_weights;

/* Beside the packed layouts: CSR, and no matrix at all, if x is the product already. */
enum { KRILL_BY_ROWS = KRILL_MERGE_CSR, KRILL_MULTIPLIED = -1 };

/* y = weights . (own, b, M x), less the terms of null vectors. y may be `own` or b, but not x
 * unless that is the product. */
typedef struct krill_relax_args {
    krill_packed matrix;
    krill_csr pattern;       /* for KRILL_BY_ROWS; it has 32-bit columns */
    krill_block_shape shape; /* of its entries */
    int32_t team_bits;       /* 2^team_bits GPU threads share each of its rows */
    const krill_weights *weights;
    const void *own, *b, *x;
    void *y;
    const int32_t *skip; /* null, or a flag that turns the call into nothing */
} krill_relax_args;

/* result = *factor Out y, with both parts of the dot product of `with`, if any, and that. */
typedef struct krill_cycle_exit {
    const void *out;
    const double *factor;
    krill_stored with, result;
} krill_cycle_exit;

/* The finest level's last step, for any layout but KRILL_BY_ROWS. y itself is not stored. */
typedef struct krill_relax_and_leave_args {
    krill_relax_args step;
    krill_cycle_exit exit;
    krill_outcome outcome;
} krill_relax_and_leave_args;

/* Adds the off-diagonal block's terms to the result of that step, and to its dot product. */
typedef struct krill_leave_offdiag_args {
    krill_add_offdiag_args sum;
    krill_cycle_exit exit;
    krill_outcome outcome;
} krill_leave_offdiag_args;

/* b = In from */
typedef struct krill_enter_cycle_args {
    const void *in;
    krill_stored from;
    void *b;
    const int32_t *skip;
} krill_enter_cycle_args;

/* A Lanczos recurrence on vectors that are not normalized. It starts as zero bytes. */
enum { KRILL_LANCZOS_STEPS = 8 };
typedef struct krill_lanczos {
    krill_number removal;  /* room for a scalar: the multiple of a vector to add to its product */
    krill_weights weights; /* for the next product */
    double norm;           /* of the latest vector; 0 once the recurrence has ended */
    int64_t steps;
    double diagonal[KRILL_LANCZOS_STEPS], beside[KRILL_LANCZOS_STEPS + 1];
} krill_lanczos;

/* Takes the sums of the dot product of the first vector with itself, or of the latest with its
 * product. */
typedef struct krill_advance_lanczos_args {
    krill_lanczos *state;
    const double *sums;
    bool is_first;
} krill_advance_lanczos_args;

typedef struct krill_relax_kernels {
    KRILL_KERNEL(enter_cycle);     /* over rows */
    KRILL_KERNEL(relax);           /* over rows */
    KRILL_KERNEL(relax_and_leave); /* over rows */
    KRILL_KERNEL(leave_offdiag);   /* over the block's rows */
    KRILL_KERNEL(advance_lanczos); /* over one item */
} krill_relax_kernels;

#endif
