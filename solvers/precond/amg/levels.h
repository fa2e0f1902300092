/* Smoothed-aggregation multigrid: its levels, and the interfaces of their parts.
 *
 * Set-up works in the matrix's own precision, since coarse matrices come from sums that nearly
 * cancel. The cycle works on scaled copies, in single precision where that is safe.
 *
 * Across ranks, the levels lie on ever fewer of them, and the others have no rows there. */
#ifndef KRILL_SOLVERS_PRECOND_AMG_LEVELS_H
#define KRILL_SOLVERS_PRECOND_AMG_LEVELS_H

#include "kernels/amg/bundle.h"
#include "kernels/amg/lines.h"
#include "kernels/amg/node_factors.h"
#include "kernels/amg/prolong.h"
#include "kernels/runtime/basics.h"
#include "solvers/precond/nesting.h"
#include "src/distributed/offdiag.h"
#include "src/distributed/sparse_rows.h"
#include "src/runtime/scratch.h"

enum { KRILL_MOST_LEVELS = 24, KRILL_MOST_DEGREE = 8 };

/* A matrix as the cycle multiplies by it. */
typedef struct krill_level_map {
    krill_packed packed; /* for CSR, only its layout and values */
    krill_csr pattern;
    krill_block_shape shape;
    int32_t team_bits;
    void *csrmv_scratch; /* set if its rows are so uneven that csrmv must make the product */
    const krill_prepared_matrix *with_long_rows; /* the whole, if `packed` leaves some rows out */

    /* Across ranks, the ghosts within a vector stay zero, so that the product above need not wait.
     * Their values arrive in `ghosts`, for the off-diagonal block. */
    const krill_halo *halo;
    krill_offdiag_block offdiag;
    void *ghosts;
    void *ghost_y; /* for P: the ghosts of the matrix above, which then need no exchange */
} krill_level_map;

/* The steps of a cycle on one level. Each has its weights. */
typedef enum krill_cycle_step {
    KRILL_STEP_PRODUCT,  /* M x */
    KRILL_STEP_START,    /* the first two smoothing steps from zero, in one product */
    KRILL_STEP_RESIDUAL, /* b - A x */
    KRILL_STEP_CORRECT,  /* x + P e */
    KRILL_STEP_SMOOTH,   /* x + w (b - A x), and after it the same with the other weights */
    KRILL_STEPS = KRILL_STEP_SMOOTH + KRILL_MOST_DEGREE
} krill_cycle_step;

typedef struct krill_level_weights {
    krill_lanczos lanczos; /* first, which aligns its scalar */
    krill_weights weights[KRILL_STEPS];
    double factor;
} krill_level_weights;

/* The graph of kernels/amg/node_graph.h, in borrowed memory. A column's lead is one of A's. */
typedef struct krill_node_graph {
    krill_scaled matrix;
    int32_t *lead;
    int32_t *marks;  /* of A's rows: negative for those that have no aggregate */
    krill_halo halo; /* of a distributed level's nodes */
} krill_node_graph;

/* The aggregates that a rank's nodes are in: its own, and then some of other ranks. */
typedef struct krill_aggregates {
    int32_t *of_node; /* borrowed, with room for the ghosts */
    int64_t count;

    /* Only for a distributed level. */
    krill_partition partition;
    int64_t foreign;
    int64_t *foreign_numbers; /* global; borrowed on the host */
} krill_aggregates;

/* The way from a level to the next. */
typedef struct krill_transfer_operators {
    /* With near-null vectors, an aggregate has an unknown for each, and the patterns below are
     * those of kernels/sparse/spgemm/blocked.h. Otherwise this is 1. */
    int32_t width;
    int64_t longest_smoothed_row;
    int32_t energy_steps;
    krill_prolongator prolongator; /* without near-null vectors */
    void *modes, *coarse_modes;    /* with them, row after row, and the ghosts' too */
    krill_node_graph graph;        /* with them, while the patterns are made */
    krill_extended p;
    krill_csr ap, r, rap; /* from this rank's rows of A and P */
    void *values;         /* of the coarse matrix */
    krill_indices source; /* of each entry of R, in P */
    krill_level_map prolongation, restriction;
    size_t p_place; /* of its values in the workspace */
    size_t r_place; /* of the restriction's values in the room below, after the prolongation's */
    void *r_values; /* in full precision, in the room of those two until they are filled */

    /* The columns of P, which are the rows of R. On one rank it has only the counts. */
    krill_halo halo;

    /* Across ranks: the rows of R that are for ghosts, and how the owners add up what those give.
     * The parts of R A P are its own rows, then those that arrive. */
    krill_level_map ghost_restriction;
    krill_summation summation;
    krill_extended parts;
} krill_transfer_operators;

/* The values of a level's krill_ghost_rows, and of a second that follows it, for the transpose. */
typedef struct krill_level_ghosts {
    krill_halo of_entries;
    void *values[2];
} krill_level_ghosts;

typedef struct krill_level {
    const struct krill_coarsening *coarsening;
    const struct krill_smoother *smoother;
    double threshold;
    double line_gain;       /* the share of its rows that lines must take away; 0 if it has none */
    bool has_cut_lines;     /* by the ranks, so many that it matters */
    int32_t degree, visits; /* of the smoother, and to the next level */
    bool only_moves; /* whether the next has the same rows on other ranks, and smooths them */
    int32_t depth;   /* the levels above it, other than those */

    krill_scaled matrix;
    void *transposed;       /* its transpose's values in its pattern, if it `follows_columns` */
    krill_csr corners;      /* of its blocks, if they are known to be full */
    double *mass;           /* null on the finest level */
    const krill_halo *halo; /* null unless it is distributed */
    krill_halo own_halo;    /* that of a coarse level */
    krill_level_ghosts ghosts;
    int64_t rows_in_all, entries_in_all;

    krill_level_map map;
    krill_level_weights *numbers; /* in the back end's memory */
    void *b, *x, *spare;          /* of krill_vector_length */
    size_t bundle_place;          /* the bytes of those three on all finer levels */

    /* Either may take the place of the diagonal in smoothing. That needs one more vector. */
    krill_line_factors lines;
    krill_node_factors node_factors;
    void *block_spare;

    krill_transfer_operators down; /* unused on the last level */
} krill_level;

/* The last is needed only if it smooths blocks. */
enum { KRILL_LEVEL_VECTORS = 4 };
static inline void **krill_vector_of_level(krill_level *level, size_t which) {
    return (void **[KRILL_LEVEL_VECTORS]){&level->b, &level->x, &level->spare,
                                          &level->block_spare}[which];
}

/* The last level's direct solve. */
typedef struct krill_inverse {
    void *values; /* null if that level is solved otherwise */
    void *spare, *pivots;
} krill_inverse;

/* What decides the structure, beside the matrix. */
typedef struct krill_recipe {
    krill_multigrid_options options;
    bool is_hermitian, is_dia, is_robust, finds_nodes;
    int32_t null_count;
    int64_t modes_serial;
} krill_recipe;

/* It starts with the values of A P and then those of P, for one level at a time, and is kept so
 * that a refresh allocates nothing. workspace.c tells what else it holds. */
typedef struct krill_hierarchy_workspace {
    void *data;
    size_t front, unused_end, bytes; /* in rising order */
} krill_hierarchy_workspace;

typedef struct krill_hierarchy {
    krill_context *context;
    krill_recipe recipe;
    int64_t plain_levels; /* so many of the last possible levels leave their P unsmoothed */
    bool must_restart;    /* in a build, since that has grown */
    bool is_outgrown;     /* new values need a cycle in double precision */

    int32_t type, cycle_type;
    bool levels_rows;                /* as choose_scales takes it, on the finest level */
    bool has_modes, has_given_modes; /* if not given, they come from null vectors */
    bool has_found_nodes;
    bool follows_columns; /* they sum to zero and the rows do not, as in a Newton Jacobian */
    bool is_skew;         /* it is strongly anisotropic, but only partly along the grid */
    krill_prepared_matrix finest; /* the square part of the solver's, scaled */
    krill_hierarchy_workspace workspace;

    int32_t count;
    krill_level levels[KRILL_MOST_LEVELS];
    const struct krill_coarse_solve *coarse;
    krill_inverse inverse;
    const krill_nesting *nesting;
    krill_nested *nested;
} krill_hierarchy;

/* The matrix from which scales, aggregates and P are made. Each assumes that rows sum to zero. */
static inline krill_scaled krill_guide_of(const krill_level *level) {
    krill_scaled guide = level->matrix;
    if (!level->transposed) return guide;
    guide.values = level->transposed;
    if (guide.ghost_rows) guide.ghost_rows++;
    return guide;
}

static inline void *krill_p_values(const krill_hierarchy *hierarchy, const krill_level *level) {
    return (char *)hierarchy->workspace.data + level->down.p_place;
}

/* It has the ghosts of the level's own matrix and of P, but the finest level's layout needs none.
 */
static inline int64_t krill_vector_length(const krill_hierarchy *hierarchy,
                                          const krill_level *level) {
    const krill_csr *pattern = &level->matrix.pattern;
    return level == hierarchy->levels ? pattern->rows
                                      : larger(pattern->cols, level[-1].down.p.own.cols);
}

static inline size_t krill_vector_bytes(const krill_hierarchy *hierarchy,
                                        const krill_level *level) {
    return krill_room_for(krill_vector_length(hierarchy, level),
                          (size_t)krill_type_size(hierarchy->cycle_type));
}

/* What the bundles of this level and the finer ones take, for each column. */
static inline size_t krill_end_of_bundles(const krill_hierarchy *hierarchy,
                                          const krill_level *level) {
    return level->bundle_place + 3 * krill_vector_bytes(hierarchy, level);
}

/* With the caller's own exchange the finest level has ghost columns, and no halo for them. */
static inline bool krill_has_zero_ghosts(const krill_level *level) {
    return !level->halo && level->matrix.pattern.cols > level->matrix.pattern.rows;
}

static inline bool krill_may_have_lines(const krill_hierarchy *hierarchy,
                                        const krill_level *level) {
    return level->matrix.nodes.block == 1 && !hierarchy->has_modes;
}

static inline bool krill_has_lines(const krill_level *level) {
    return level->lines.lower != NULL;
}

static inline bool krill_smooths_blocks(const krill_level *level) {
    return krill_has_lines(level) || level->node_factors.values.data;
}

/* How far rounding can move a coarse entry, relative to its mass. */
static inline double krill_noise(int32_t type) {
    return (krill_is_single(type) ? 2 : 64) * krill_epsilon(type);
}

/* Rows longer than this would tie large parts of the matrix together. */
static inline int64_t krill_longest_ordinary_row(const krill_level *level) {
    return 256 + 16 * (level->entries_in_all / (level->rows_in_all + 1));
}

/* For bodies with much to do for each row, which every lane repeats. */
static inline int32_t krill_small_team_bits_of(const krill_csr *pattern) {
    return krill_team_bits(2 * pattern->rows, pattern->entries);
}

/* Near-null vectors. The finest level's are borrowed. */
typedef struct krill_level_modes {
    int32_t count;
    void *vectors;
    int64_t row_step, mode_step;
} krill_level_modes;

/* One application of the cycle. */
typedef struct krill_pass {
    const krill_hierarchy *hierarchy;
    const int32_t *skip;
    krill_cycle_exit exit;
    krill_outcome outcome;

    /* For several vectors at once. Each level's are then bundles, which lie in the room. */
    int32_t width_bits;
    const krill_columns *columns;
    void *room;
} krill_pass;

typedef struct krill_level_vectors {
    void *b, *x, *spare;
} krill_level_vectors;

/* A step may find the ghosts of x in its map already, and may give the cycle's result. */
enum { KRILL_HAS_GHOSTS = 1, KRILL_LEAVES = 2 };

/* The three parts. The file of each has its list, in the order of its names. */

typedef struct krill_coarsening {
    /* Finds the pattern of P and the next level's sizes, unless the level will not coarsen: then it
     * leaves `rows_in_all` 0. The modes become those of the next level. */
    krill_status (*symbolic)(krill_hierarchy *hierarchy, krill_level *level,
                             krill_level_modes *modes);
    /* The values of P, given the level's largest eigenvalue. Gives in `q` those of the matrix with
     * P's pattern whose adjoint restricts: P itself, or another in the `spare` room. */
    krill_status (*numeric)(const krill_hierarchy *hierarchy, const krill_level *level,
                            double largest, void *p, void *spare, void **q);
    int32_t variant; /* for functions that serve several */
} krill_coarsening;

typedef struct krill_smoother {
    void (*numeric)(const krill_hierarchy *hierarchy, const krill_level *level, double largest);
    /* Improves x, or zero if that is null, for the level's b. Returns the vector of the level that
     * has the result. Its first and last steps follow those of the flags that concern them. */
    void *(*smooth)(const krill_pass *pass, const krill_level *level, void *x, uint32_t flags);
} krill_smoother;

typedef struct krill_coarse_solve {
    const char *remark; /* for the log */
    bool multiplies;    /* whether it needs the level's map */
    bool is_exact;      /* if so, x is always null */
    bool (*takes)(const krill_hierarchy *hierarchy, const krill_level *level);
    krill_status (*numeric)(krill_hierarchy *hierarchy, krill_level *level,
                            const krill_subject *subject);
    /* As a smoother's, where it `leaves` or not. */
    void *(*solve)(const krill_pass *pass, const krill_level *level, void *x, bool leaves);
} krill_coarse_solve;

extern const krill_coarsening krill_coarsenings[];
extern const krill_smoother *const krill_smoothers[];

#endif
