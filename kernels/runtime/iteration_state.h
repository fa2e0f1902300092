/* The state of a Krylov iteration. It lives with the vectors, and any reduction may advance it. */
#ifndef KRILL_KERNELS_RUNTIME_ITERATION_STATE_H
#define KRILL_KERNELS_RUNTIME_ITERATION_STATE_H

#include "kernels/runtime/types.h"

/* Why the recurrence halted. The host then looks at the true residual and decides. */
typedef enum krill_halt {
    KRILL_RUNNING,
    KRILL_HALT_SMALL, /* the recurrence's residual reached its target */
    KRILL_HALT_LIMIT,
    KRILL_HALT_DIVERGED,
    KRILL_HALT_BREAKDOWN,
    KRILL_HALT_NON_FINITE,
    KRILL_HALT_RESTART, /* GMRES has filled its basis */
    KRILL_HALT_PLATEAU, /* a pause between iterations, since |r| has stopped falling */
    KRILL_HALT_STALLED, /* by the host, for want of progress */
    KRILL_HALT_STOPPED  /* by the host, for the caller's monitor */
} krill_halt;

/* The moves that r has made and x has yet to. */
typedef enum krill_lag {
    KRILL_NO_LAG,
    KRILL_LAGS_ALPHA,          /* alpha times the direction */
    KRILL_LAGS_ALPHA_AND_OMEGA /* and omega z */
} krill_lag;

/* These follow the option `norm`. */
typedef enum krill_test_norm {
    KRILL_IN_NORM_2,
    KRILL_IN_NORM_1,
    KRILL_IN_NORM_MAX
} krill_test_norm;

/* The slots of a state's `largest`. */
enum { KRILL_LARGEST_RESIDUAL, KRILL_LARGEST_CHANGE };

/* The iteration works on the residual times a power of two that brings its norm near 1, so that no
 * square leaves the range. Only x keeps the caller's scale. */
typedef struct krill_krylov {
    int32_t halt;       /* a krill_halt */
    int16_t x_lags;     /* a krill_lag */
    int16_t indefinite; /* CG has met curvature of both signs */
    void *x;            /* here, not in the arguments, so that one captured graph serves any x */
    double unscale;     /* from the scale of the residual to that of x */
    double uniform;     /* the diagonal preconditioner that has no entries of its own */
    krill_number alpha, beta, omega, rho;
    double curvature;      /* CG: the latest p^H A p */
    double shadow_squares; /* BiCGStab: |shadow|^2 */
    double squares;        /* |r|^2 */
    double floor_squares, ceiling_squares;
    double target_squares;    /* 0 if the test is on the measures below */
    double breakdown_squares; /* a dot product with a cosine squared below this counts as zero */
    int64_t iterations, least, limit;

    /* It pauses once |r|^2 has been no lower for `patience` iterations and a quarter of those since
     * it `began`. It waits eight times as long while the lowest is not under `pause_squares`,
     * unless |r| has risen 2^13 times above it. */
    double lowest_squares, pause_squares;
    int64_t began, lowest_at, patience;

    /* For tests that need more than |r|^2. */
    int32_t norm;          /* a krill_test_norm */
    int32_t takes_either;  /* whether the residual's test or that of the change is enough */
    krill_maxima *largest; /* what the `measure` kernel leaves */
    double measure;        /* |r| in that norm */
    double measure_target, measure_ceiling;
    double change, change_target; /* the largest in x, in this iteration; infinite until measured */

    double *history; /* measure times history_scale, for each iteration below history_length */
    double history_scale;
    int64_t history_length;
} krill_krylov;

/* The scalar steps, named for what each computes from the sums of the kernel that ends with it. */
typedef enum krill_step {
    KRILL_NO_STEP,
    KRILL_TEST_MEASURES,
    KRILL_FIRST_DOT,     /* begins an iteration, and keeps a dot product in rho */
    KRILL_KEEP_DOT,      /* only keeps it */
    KRILL_TEST_RESIDUAL, /* counts the iteration, and tests r^H r */
    KRILL_CG_ALPHA,
    KRILL_CG_TEST,
    KRILL_CG_BETA,
    KRILL_CG_TEST_AND_BETA,
    KRILL_BICGSTAB_FIRST_RHO,
    KRILL_BICGSTAB_ALPHA,
    KRILL_BICGSTAB_HALF_TEST,
    KRILL_BICGSTAB_OMEGA,
    KRILL_BICGSTAB_TEST_AND_BETA
} krill_step;

#endif
