/* Incomplete factorization with no fill: A + shift ~ (I + L) (D + U). */
#ifndef KRILL_KERNELS_FACTOR_ILU_H
#define KRILL_KERNELS_FACTOR_ILU_H

#include "kernels/factor/triangular.h"

/* A bad pivot spoils the factors. A raised one was negligible, in a row with nothing right of the
 * diagonal, as the last of a singular matrix is; it was replaced, which changes no other. */
enum { KRILL_FIRST_BAD_PIVOT, KRILL_FIRST_RAISED_PIVOT };

/* With these, which start as zeros, a GPU's row waits only for the pivot row that it needs next. */
typedef struct krill_row_flags {
    uint32_t tickets;
    uint8_t is_done[sizeof(uint32_t)]; /* and so on, for each row */
} krill_row_flags;

typedef struct krill_factor_rows_args {
    krill_csr pattern; /* an assembly's, for the diagonal */
    const void *values;

    krill_csr lower, upper;
    krill_schedule schedule; /* the lower triangle's, as are the tasks */
    krill_task_graph tasks;
    void *lower_values, *upper_values; /* those of A on entry */
    void *inverse_pivots;

    /* If so, the two patterns are each other's transposes, L comes from U, and each pivot must have
     * the sign of its diagonal entry. */
    bool is_hermitian;

    double weight;    /* the share of the dropped fill that goes to the diagonal */
    void *upper_sums; /* scratch for each row, if there is a weight */
    double shift;     /* relative to each row's size; 4 makes every row dominant */
    double tolerance; /* what is this much smaller than its terms is negligible */
    double largest;   /* stands in for the size of a row of zeros */
    bool may_stop;    /* at any bad pivot, though an earlier row may have one too */
    krill_maxima *maxima;
    krill_row_flags *flags; /* null for a launch per range of tiles */
} krill_factor_rows_args;

typedef struct krill_ilu_kernels {
    KRILL_KERNEL(factor_rows); /* over rows */
} krill_ilu_kernels;

#endif
