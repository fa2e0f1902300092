/* The fused steps of the Krylov methods. */
#ifndef KRILL_KERNELS_KRYLOV_KRYLOV_H
#define KRILL_KERNELS_KRYLOV_KRYLOV_H

#include "kernels/runtime/doubling.h"
#include "kernels/runtime/iteration_state.h"

typedef struct krill_krylov_vectors {
    void *r, *p;
    void *q;      /* A times the direction: p in CG, y in BiCGStab */
    void *z;      /* M r */
    void *y;      /* BiCGStab: M p */
    void *t;      /* BiCGStab: A z */
    void *shadow; /* BiCGStab */
} krill_krylov_vectors;

/* A diagonal preconditioner M is applied within the steps. With any other, the caller computes z
 * and y between them. */
typedef struct krill_fused_args {
    krill_krylov_vectors vectors;
    bool is_diagonal;
    const void *diagonal; /* its entries, or null for the state's `uniform` */
    krill_outcome outcome;
} krill_fused_args;

/* The largest magnitudes of r, and of the change in x, alpha direction + omega z. Any of the three
 * may be null. It does nothing once the iteration has halted. */
typedef struct krill_measure_args {
    const krill_krylov *krylov;
    const void *r, *direction, *z;
    krill_maxima *maxima;
} krill_measure_args;

/* A method's own numbers, which it names from KRILL_OWN_SCALARS on. DOT is the latest dot product
 * that a step has kept, and STEP is the multiple of the direction that x is to gain. */
enum { KRILL_ZERO, KRILL_ONE, KRILL_DOT, KRILL_STEP, KRILL_OWN_SCALARS, KRILL_SCALARS = 24 };

/* result = left op right. Beside + - * and /, op is 'h' for the hypotenuse of the real parts, 'r'
 * for the root of the real part of the product, and 's' for the sign of that. A zero divisor or a
 * negative square halts the iteration. */
typedef struct krill_assignment {
    uint8_t result, left, op, right;
} krill_assignment;

enum { KRILL_MOST_ASSIGNMENTS = 24 };
typedef struct krill_compute_args {
    krill_krylov *krylov;
    krill_number *scalars;
    int32_t count;
    krill_assignment assignments[KRILL_MOST_ASSIGNMENTS];
} krill_compute_args;

/* A vector, which is null in an unused term, times a scalar, or its negative if `sign` is. */
typedef struct krill_term {
    int32_t sign, scalar;
    const void *vector;
} krill_term;

/* y = the sum of the terms, which may include y and `former`. Unless it is null, `former` gets what
 * y was. If y is null, x gains the sum instead, on its own scale. */
enum { KRILL_TERMS = 3 };
typedef struct krill_combine_terms_args {
    const krill_krylov *krylov;
    const krill_number *scalars;
    krill_term terms[KRILL_TERMS];
    void *y, *former;
} krill_combine_terms_args;

/* y = D x for the diagonal of krill_fused_args, or for its magnitudes. */
typedef struct krill_apply_diagonal_args {
    const krill_krylov *krylov;
    const void *diagonal, *x;
    void *y;
    bool takes_magnitudes;
} krill_apply_diagonal_args;

/* Runs two scalar steps in turn, each on its half of `sums`, or of the totals of those that were
 * gathered. The first may be KRILL_NO_STEP. */
typedef struct krill_advance_args {
    krill_krylov *krylov;
    int32_t steps[2];
    const double *sums;
    krill_gathered all;
    int32_t team_bits;
} krill_advance_args;

typedef void krill_fused_kernel(krill_backend *backend, int64_t count,
                                const krill_fused_args *args);

/* All are over rows. krylov.inc gives their algebra. */
typedef struct krill_krylov_kernels {
    krill_fused_kernel *cg_update_residual, *cg_update_direction;
    krill_fused_kernel *bicgstab_half_step, *bicgstab_full_step, *bicgstab_update_direction;
    KRILL_KERNEL(measure);
    KRILL_KERNEL(combine_terms);
    KRILL_KERNEL(apply_diagonal);
    KRILL_KERNEL(compute); /* over one item */
    KRILL_KERNEL(advance); /* the same */
} krill_krylov_kernels;

#endif
