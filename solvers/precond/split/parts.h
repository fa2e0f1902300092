/* A split preconditioner is a list of stages. Each forms the residual of some fields from the
 * result so far, solves for it, and puts that in the result. */
#ifndef KRILL_SOLVERS_PRECOND_SPLIT_PARTS_H
#define KRILL_SOLVERS_PRECOND_SPLIT_PARTS_H

#include "solvers/precond/nesting.h"
#include "src/distributed/halo.h"

/* The rows of some fields, in their order. */
typedef struct krill_row_set {
    uint32_t fields;
    int64_t count, in_all;
    int32_t *row_of;
    krill_partition partition; /* across ranks */
} krill_row_set;

/* Its pattern has the form of an assembly's. Its values are kept only if a stage multiplies by it.
 */
typedef struct krill_block_of_fields {
    krill_block_choice choice;
    krill_csr pattern;
    void *values;
} krill_block_of_fields;

/* What remains for a field once others are eliminated, with factors in place of the inverse of
 * their block: [A_ff A_fo] times [I; -Q A_of]. The second has a row for each ghost too. */
typedef struct krill_elimination {
    krill_block_of_fields left, right;
    krill_csr whole_right;
    krill_halo of_entries; /* on which the ghosts' values arrive */
} krill_elimination;

typedef enum krill_matrix_source {
    KRILL_OWN_BLOCK,
    KRILL_ELIMINATED,
    KRILL_DIAGONAL_OF_ELIMINATED,
    KRILL_GIVEN_SCHUR,
    KRILL_WEIGHTED_SUMS /* of each cell's equations. The elimination's left part has the weights */
} krill_matrix_source;

/* A field's nested solver, and the way to its matrix. */
typedef struct krill_field_solver {
    const krill_row_set *rows;
    krill_matrix_source source;
    krill_block_of_fields block;
    krill_elimination elimination;
    krill_assembly given;
    krill_csr pattern;
    krill_halo halo;
    krill_nested *nested;
} krill_field_solver;

/* y[rows] = (y[rows] +) weight M (x[rows] - coupling_weight B y) */
typedef struct krill_split_stage {
    const krill_row_set *rows;
    const krill_block_of_fields *coupling; /* B, or null */
    const krill_field_solver *solver;      /* M, or null for the factors */
    double coupling_weight, weight;
    bool ignores_x, adds;
    bool weighs_x; /* the residual is then B x */
} krill_split_stage;

enum { KRILL_MOST_STAGES = 2 * KRILL_MOST_FIELDS + 4 };

typedef struct krill_split_state {
    krill_space space;
    const krill_nesting *nesting;

    /* What it was built for. */
    krill_split_options options;
    int64_t serial;
    bool is_definite;

    int32_t form, schur;          /* values of the options, which are not auto */
    int32_t count;                /* of fields */
    double sign;                  /* of most of the diagonal */
    double first_sign, last_sign; /* of a Schur form's fields, when it was built */
    bool is_alone;                /* it leaves out what ties it to other ranks */
    krill_labelled matrix;        /* with values only in a set-up */
    uint8_t *is_crossing;         /* null, or as crossings.h finds it */
    void *factors; /* for each row: the inverse of a diagonal that stands for its block */

    int32_t set_count, block_count, stage_count;
    krill_row_set sets[KRILL_MOST_FIELDS + 1];
    krill_block_of_fields blocks[KRILL_MOST_STAGES];
    /* Those of the fields by their numbers. The first is for all rows together. */
    krill_field_solver solvers[KRILL_MOST_FIELDS + 1];
    krill_split_stage stages[KRILL_MOST_STAGES];
    void *residual, *solution; /* of a stage */
    void *with_ghosts;         /* the result, across ranks */
} krill_split_state;

static inline uint32_t krill_just(int32_t field) {
    return 1U << (uint32_t)field;
}

/* The fields from 1 to this. */
static inline uint32_t krill_up_to(int32_t field) {
    return krill_just(field + 1) - 2;
}

static inline const krill_fields_kernels *krill_fields_kernels_of(const krill_split_state *self) {
    return &self->space.context->backend->fields[self->space.type];
}

#endif
