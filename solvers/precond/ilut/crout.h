/* The Crout ILU factorization, with a drop tolerance and a bound on its fill. */
#ifndef KRILL_SOLVERS_PRECOND_ILUT_CROUT_H
#define KRILL_SOLVERS_PRECOND_ILUT_CROUT_H

#include "solvers/precond/host/host_matrix.h"

/* A pivot serves if it is this fraction of the largest entry in its row, or in its column: either
 * bounds the growth of that step. */
#define KRILL_PIVOT_THRESHOLD 0.01

/* A scaled matrix, whose diagonal holds the proposed pivots in their order. */
typedef struct krill_crout_input {
    krill_host_matrix by_rows, by_columns;
    double sign;    /* 0 for L D U; or the sign of all of D in L D L^H */
    double epsilon; /* of the type that the factors will be held in */
} krill_crout_input;

typedef struct krill_crout_plan {
    double threshold; /* the drop tolerance; 0 keeps every entry, zeros too */
    double shift;     /* added to the magnitude of each pivot */
    int64_t room;     /* the most entries that the factors may have */
    bool may_pivot;
} krill_crout_plan;

/* (I + L) (D + U), where the two triangles have sorted rows. */
typedef struct krill_host_factors {
    krill_host_matrix lower, upper;
    krill_number *pivots;
    int32_t *column_at; /* the input's column at each step */
    int32_t replaced;   /* pivots that were too small */
} krill_host_factors;

/* Raises the plan's shift until no entry grows past all use, and no pivot has the wrong sign. The
 * factors are taken from `arena`. */
krill_status krill_crout(krill_arena *arena, const krill_crout_input *input, krill_crout_plan *plan,
                         krill_host_factors *factors);

#endif
