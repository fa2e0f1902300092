/* What a system knows of the scales of its equations. Each function is collective. */
#ifndef KRILL_SOLVERS_SYSTEM_EQUATIONS_H
#define KRILL_SOLVERS_SYSTEM_EQUATIONS_H

#include "src/distributed/analysis.h"
#include "src/distributed/regions.h"
#include "src/runtime/operator.h"

/* Its arrays are kept in the context. */
typedef struct krill_equations {
    krill_row_sizes *sizes; /* which each true residual fills in passing */
    void *held;             /* as find_held_rows gives them, if it `has_held_rows` */
    bool has_held_rows;

    /* The rest is found when a solve first needs it, and is forgotten with the values. */
    bool knows_range;
    bool is_uneven; /* whether the rows' sizes are far apart */
    double middle;  /* of the sizes of the free rows if even those are, else 0 */
    bool knows_fields;
    krill_regions fields;
} krill_equations;

/* Allocates what a matrix with these facts will need. They are null for a product. */
krill_status krill_reserve_equations(const krill_space *space, const krill_value_facts *facts,
                                     krill_equations *equations);

/* Follows new values. */
void krill_load_equations(const krill_space *space, const krill_graph *graph,
                          const krill_value_facts *facts, krill_equations *equations);

/* For a matrix whose sizes are filled. */
krill_status krill_range_equations(const krill_space *space, krill_equations *equations);

/* Finds the sizes, their range and the held rows of a matrix-free product, with two vectors to work
 * in. */
krill_status krill_probe_equations(const krill_operator *product, void *x, void *y,
                                   krill_equations *equations);

/* Measures the terms of b - Ax for a product. Its residual estimates them from each row's own
 * unknown, which is far off where unknowns in other units meet it. */
krill_status krill_probe_terms(const krill_operator *product, const void *x, const void *b,
                               krill_equations *equations);

/* A field is a region of the graph of those entries that are on the scale of their row. Unknowns in
 * units far apart belong to different ones. */
krill_status krill_find_fields(const krill_space *space, const krill_graph *graph,
                               krill_equations *equations);

#endif
