/* The prolongation of smoothed aggregation (Vanek, Mandel and Brezina), P = (I - w A / D) T.
 *
 * The tentative prolongator T is the identity on each unknown of a node, summed over an aggregate.
 * prolong_modes.h has the form for near-null vectors.
 *
 * If A is not Hermitian, the restriction is the adjoint of another matrix Q, which makes the method
 * Petrov-Galerkin. P takes from upwind, as the solution does. Q is smoothed with the diffusive part
 * of A alone, which keeps the coarse matrix upwinded. */
#ifndef KRILL_KERNELS_AMG_PROLONG_H
#define KRILL_KERNELS_AMG_PROLONG_H

#include "kernels/amg/scale.h"
#include "kernels/sparse/prepared/analysis.h"

/* A row of P has an entry for each aggregate that it draws on: its own, then the others as its row
 * of A comes to them. A byte beside each entry of A gives the place in that order to which the
 * entry adds, or else one of the last three of these. */
enum {
    KRILL_PLAIN_PLACES = 4, /* the most that a row keeps; more would save no iterations */
    KRILL_MOST_PLACES = 12, /* only the first so many compete for that */
    KRILL_LUMPED = 253,     /* weak, so it counts as if it were on the diagonal */
    KRILL_GROUNDED = 254,   /* its column has no aggregate */
    KRILL_IGNORED = 255
};

typedef struct krill_prolongator {
    const int32_t *first_column; /* for each column of A: that of its entry in T, or negative */
    uint8_t *place;
    krill_csr pattern;      /* of P */
    uint8_t *is_convective; /* null, or for each row whether Q is T there */
} krill_prolongator;

/* Gives each row whose element of `columns` is not negative `step` times its node's
 * aggregate there, plus its direction if that is kept. A node may have no aggregate. */
typedef struct krill_find_first_columns_args {
    krill_nodes nodes;
    int32_t step;
    bool keeps_direction;
    const int32_t *aggregate;
    int32_t *columns;
} krill_find_first_columns_args;

/* The first kernel fills the places and the `lengths` of P's rows, and the second P's columns. Rows
 * of A that are longer than `longest_row` are not smoothed. */
typedef struct krill_find_places_args {
    krill_scaled matrix;
    krill_prolongator prolongator;
    int32_t team_bits, kept_places;
    double threshold; /* a strong entry's share of the row's largest */
    int64_t longest_row;
    int64_t *lengths;
} krill_find_places_args;
typedef krill_find_places_args krill_list_places_args;

typedef struct krill_smooth_prolongator_args {
    krill_scaled matrix;
    krill_prolongator prolongator;
    int32_t team_bits;
    double weight;
    void *values, *q_values; /* the second unless A is Hermitian, in P's pattern */
} krill_smooth_prolongator_args;

/* Of so many hashed rows, sum 0 counts those that draw on several aggregates. Sum 1 counts those
 * among them that their entries of the same kind make undominated. */
typedef struct krill_sample_dominance_args {
    krill_scaled matrix;
    krill_prolongator prolongator;
    krill_outcome outcome;
} krill_sample_dominance_args;

/* A step of energy minimization (Mandel, Brezina and Vanek), for a Hermitian A: P -= w (A P) / D in
 * P's own pattern, less each row's mean so that its sum stays. `from` has the ghosts' rows too. */
typedef struct krill_minimize_energy_args {
    krill_scaled matrix;
    const uint8_t *place;
    krill_csr pattern;
    int32_t team_bits;
    double weight;
    const void *from;
    void *to;
} krill_minimize_energy_args;

/* Finds the rows that are convective, since diffusion hardly reaches another aggregate from them.
 * Gives their entries for those the column `past`, in a copy of P's columns. */
typedef struct krill_find_convective_args {
    krill_scaled matrix;
    krill_prolongator prolongator;
    int32_t past;
    int32_t *columns;
} krill_find_convective_args;

/* The values of the restriction: those of the adjoint of P or Q, times the weights of A's rows.
 * They lie one block after another. */
typedef struct krill_fill_restriction_args {
    krill_scaled matrix;
    int32_t height; /* of a block */
    krill_indices columns, source;
    const void *from;
    void *to;
} krill_fill_restriction_args;

typedef struct krill_prolong_kernels {
    KRILL_KERNEL(find_first_columns); /* over rows */
    KRILL_KERNEL(find_places);        /* over rows */
    KRILL_KERNEL(list_places);        /* over rows */
    KRILL_KERNEL(smooth_prolongator); /* over rows */
    KRILL_KERNEL(sample_dominance);   /* over the sample */
    KRILL_KERNEL(minimize_energy);    /* over rows */
    KRILL_KERNEL(find_convective);    /* over rows */
    KRILL_KERNEL(fill_restriction);   /* over blocks */
} krill_prolong_kernels;

#endif
