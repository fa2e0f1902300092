/* Smoothed-aggregation multigrid: its levels, and the steps that build and use them.
 *
 * Set-up works in the matrix's own precision, since coarse matrices come from sums that nearly
 * cancel. The cycle works on scaled copies, in single precision where that is safe.
 *
 * Across ranks, the first levels are distributed as the matrix is, and every rank has all of the
 * rest.
 */
#ifndef KRILL_SOLVERS_PRECOND_AMG_HIERARCHY_H
#define KRILL_SOLVERS_PRECOND_AMG_HIERARCHY_H

#include "kernels/amg/bundle.h"
#include "kernels/amg/lines.h"
#include "kernels/amg/node_factors.h"
#include "kernels/amg/prolong.h"
#include "solvers/precond/nesting.h"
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

/* A pattern with a row for each column of A: this rank's own, and then those of its ghosts. */
typedef struct krill_extended {
    krill_csr own, all;
} krill_extended;

/* The graph of kernels/amg/node_graph.h, in borrowed memory. A column's lead is one of A's. */
typedef struct krill_node_graph {
    krill_scaled matrix;
    int32_t *lead;
    int32_t *marks; /* of A's rows: negative for those that have no aggregate */
} krill_node_graph;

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
    krill_extended p, ap;
    krill_csr r, rap;     /* the rows of this rank's coarse unknowns */
    void *values;         /* of the coarse matrix */
    krill_indices source; /* of each entry of R, in P */
    krill_level_map prolongation, restriction;
    size_t p_place; /* of its values in the workspace */
    void *r_values; /* in full precision, in the room of those two until they are filled */

    /* Across ranks, coarse columns are numbered by `halo`, unless the next level is gathered. They
     * are then global, and this rank's start at `offset`. */
    krill_partition partition;
    krill_halo halo;
    bool gathers;
    int32_t offset;
} krill_transfer_operators;

typedef struct krill_level {
    const struct krill_coarsening *coarsening;
    const struct krill_smoother *smoother;
    double threshold;
    double line_gain;       /* the share of its rows that lines must take away; 0 if it has none */
    int32_t degree, visits; /* of the smoother, and to the next level */

    krill_scaled matrix;
    void *transposed;       /* its transpose's values in its pattern, if it `follows_columns` */
    krill_csr corners;      /* of its blocks, if they are known to be full */
    double *mass;           /* null on the finest level */
    const krill_halo *halo; /* null unless it is distributed */
    int64_t rows_in_all, entries_in_all;

    krill_level_map map;
    krill_level_weights *numbers; /* in the back end's memory */
    void *b, *x, *spare;          /* with room for ghosts */
    size_t bundle_place;          /* the bytes of those three on all finer levels */

    /* Either may take the place of the diagonal in smoothing. That needs one more vector. */
    krill_line_factors lines;
    krill_node_factors node_factors;
    void *block_spare;

    krill_transfer_operators down; /* unused on the last level */
} krill_level;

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
    krill_prepared_matrix finest; /* scaled */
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
    if (level->transposed) guide.values = level->transposed;
    return guide;
}

static inline void *krill_p_values(const krill_hierarchy *hierarchy, const krill_level *level) {
    return (char *)hierarchy->workspace.data + level->down.p_place;
}

/* With room for ghosts. */
static inline size_t krill_vector_bytes(const krill_hierarchy *hierarchy,
                                        const krill_level *level) {
    return krill_room_for(level->matrix.pattern.cols,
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

/* Near-null vectors, in borrowed memory. */
typedef struct krill_level_modes {
    int32_t count;
    void *vectors;
    int64_t row_step, mode_step;
} krill_level_modes;

/* One application of the cycle. */
typedef struct krill_pass {
    const krill_hierarchy *hierarchy;
    const int32_t *skip;
    krill_relax_and_leave_args leave;

    /* For several vectors at once. Each level's are then bundles, which lie in the room. */
    int32_t width_bits;
    const krill_columns *columns;
    void *room;
} krill_pass;

typedef struct krill_level_vectors {
    void *b, *x, *spare;
} krill_level_vectors;

/* The three parts. The file of each has its list, in the order of its names. */

typedef struct krill_coarsening {
    /* Finds the pattern of P and the next level's sizes, unless the level will not coarsen: then it
     * leaves `rows_in_all` 0. The modes become those of the next level. `rows` are this rank's. */
    krill_status (*symbolic)(krill_hierarchy *hierarchy, krill_level *level,
                             krill_level_modes *modes, int64_t *rows);
    /* The values of P, given the level's largest eigenvalue. Gives in `q` those of the matrix with
     * P's pattern whose adjoint restricts: P itself, or another in the `spare` room. */
    krill_status (*numeric)(const krill_hierarchy *hierarchy, const krill_level *level,
                            double largest, void *p, void *spare, void **q);
    int32_t variant; /* for functions that serve several */
} krill_coarsening;

typedef struct krill_smoother {
    void (*numeric)(const krill_hierarchy *hierarchy, const krill_level *level, double largest);
    /* Improves x, or zero if that is null, for the level's b. Returns the vector of the level that
     * has the result. If it `leaves`, its last step gives the cycle's result instead. */
    void *(*smooth)(const krill_pass *pass, const krill_level *level, void *x, bool leaves);
} krill_smoother;

typedef struct krill_coarse_solve {
    const char *remark; /* for the log */
    bool multiplies;    /* whether it needs the level's map */
    bool (*takes)(const krill_hierarchy *hierarchy, const krill_level *level);
    krill_status (*numeric)(krill_hierarchy *hierarchy, krill_level *level,
                            const krill_subject *subject);
    /* As a smoother's. */
    void *(*solve)(const krill_pass *pass, const krill_level *level, void *x, bool leaves);
    bool is_exact; /* if so, x is always null */
} krill_coarse_solve;

extern const krill_coarsening krill_coarsenings[];
extern const krill_smoother *const krill_smoothers[];

/* coarse.c */

/* The one that the options name, or if that cannot take the level, the smoother. */
const krill_coarse_solve *krill_coarse_solve_for(const krill_hierarchy *hierarchy,
                                                 const krill_level *level);

/* Whether the level is to be the last. */
bool krill_is_coarse_enough(const krill_hierarchy *hierarchy, const krill_level *level);

/* Up to this size, every rank is to hold all of the last level. */
int64_t krill_most_rows_solved_whole(const krill_hierarchy *hierarchy);
bool krill_coarse_solve_varies(const krill_options *options);

/* scale.c */

/* Chooses the finest level's factor. In a build, also the cycle's precision and the rows' weights.
 */
krill_status krill_analyse_finest(krill_hierarchy *hierarchy, bool is_build);

/* Fills a level's In and Out, ghosts included. */
krill_status krill_scale_level(const krill_hierarchy *hierarchy, const krill_level *level);

/* aggregate.c */

/* Fills the aggregate of each row of the level's guide or its graph, whose values have this type,
 * and counts them. `strength` has room for a byte for each entry. */
krill_status krill_aggregate(const krill_hierarchy *hierarchy, const krill_level *level,
                             const krill_scaled *matrix, int32_t type, uint8_t *strength,
                             int32_t *aggregate, int64_t *count);

/* nodes.c */

/* Gives the finest level its nodes, and refuses modes that do not fit. */
krill_status krill_find_nodes(krill_hierarchy *hierarchy, const krill_subject *subject);

/* node_graph.c */

/* It fills `marks`, which must outlast the graph. */
krill_status krill_make_node_graph(const krill_hierarchy *hierarchy, const krill_level *level,
                                   int32_t *marks, krill_node_graph *graph);
void krill_give_back_graph(krill_context *context, krill_node_graph *graph);

/* Gives each unmarked row its node's row of a pattern, which it gives back. The result has borrowed
 * 64-bit starts and kept columns. */
krill_status krill_spread_to_rows(const krill_hierarchy *hierarchy, const krill_level *level,
                                  const krill_csr *of_nodes, krill_csr *of_rows);

/* modes.c */

/* Keeps the level's modes on the rows that have an `aggregate`, and replaces them by the coarse
 * ones, of which there are so many rows. */
krill_status krill_cut_modes(const krill_hierarchy *hierarchy, krill_level *level,
                             const int32_t *aggregate, int64_t aggregates, int64_t coarse_rows,
                             krill_level_modes *modes);

/* Once the next level has its columns. */
krill_status krill_keep_coarse_modes(const krill_hierarchy *hierarchy, krill_level *level,
                                     const krill_level_modes *modes);

void krill_smooth_modes(const krill_hierarchy *hierarchy, const krill_level *level, double weight,
                        void *p);

/* blocks.c */

/* Takes the memory for the factors of a level's nodes, if it is to have them. */
krill_status krill_keep_node_factors(const krill_hierarchy *hierarchy, krill_level *level);

/* For a level that smooths blocks, from its scaled values in the pattern's order. */
void krill_factor_blocks(const krill_hierarchy *hierarchy, const krill_level *level,
                         const void *values);
void krill_solve_blocks(const krill_hierarchy *hierarchy, const krill_level *level,
                        krill_block_solve solve);

/* anisotropy.c */

/* From a sample of the level's rows, sets its `line_gain`, and whether the hierarchy `is_skew`. */
krill_status krill_sample_anisotropy(krill_hierarchy *hierarchy, krill_level *level);

/* lines.c */

/* The least share of the rows for which a level of lines is worth having at all. */
#define KRILL_LEAST_LINE_GAIN 0.03

/* If they bring the level's `line_gain`, gives it its lines, and aggregates along them. */
krill_status krill_aggregate_lines(const krill_hierarchy *hierarchy, krill_level *level,
                                   int32_t *aggregate, int64_t *count);

/* As krill_factor_blocks and krill_solve_blocks. */
void krill_factor_lines(const krill_hierarchy *hierarchy, const krill_level *level,
                        const void *values);
void krill_solve_lines(const krill_hierarchy *hierarchy, const krill_level *level,
                       krill_block_solve solve);

/* energy.c */

/* Chooses the steps for a level whose smoothed P has its pattern. */
krill_status krill_plan_energy_steps(const krill_hierarchy *hierarchy, krill_level *level,
                                     bool is_named);

/* Takes them, from arrays[their number % 2] to arrays[0]. */
krill_status krill_minimize_energy(const krill_hierarchy *hierarchy, const krill_level *level,
                                   double largest, void *const arrays[2]);

/* galerkin.c */

/* Symbolic set-up: adds a level after the last, with all its patterns, unless the last will not
 * coarsen. */
krill_status krill_coarsen(krill_hierarchy *hierarchy, krill_level_modes *modes);

/* Numeric set-up: P, R, the coarse matrix R A P, and its masses. */
krill_status krill_galerkin_product(const krill_hierarchy *hierarchy, const krill_level *level,
                                    double largest);

/* workspace.c */

/* Makes the workspace large enough for so many bytes of a level's Galerkin product. It places the
 * finest level's vectors, unless their ghosts must stay zero. */
krill_status krill_reserve_workspace(krill_hierarchy *hierarchy, const krill_level *level,
                                     size_t bytes);

/* As krill_keep, for what each numeric set-up of this level fills anew. */
void *krill_keep_numbers(krill_hierarchy *hierarchy, const krill_level *level, int64_t count,
                         size_t size);

/* level.c */

/* Takes the memory for In and Out, and for the transpose. */
krill_status krill_keep_scales(const krill_hierarchy *hierarchy, krill_level *level);

/* For a level that is scaled: takes the memory for its numbers, and for the next level's scales. */
krill_status krill_allocate_level(krill_hierarchy *hierarchy, int32_t l,
                                  const krill_subject *subject);

/* Computes those. */
krill_status krill_fill_level(krill_hierarchy *hierarchy, int32_t l, const krill_subject *subject);

/* Parts of that: the scaled matrix, whose values it gives in the pattern's order; and that with the
 * smoother, giving the largest eigenvalue. */
krill_status krill_fill_matrix(krill_hierarchy *hierarchy, krill_level *level, const void **filled);
krill_status krill_fill_smoother(krill_hierarchy *hierarchy, krill_level *level, double *largest);

/* lanczos.c */

/* An estimate from above, for the level's scaled matrix. It overwrites the level's vectors. */
krill_status krill_largest_eigenvalue(const krill_hierarchy *hierarchy, const krill_level *level,
                                      double *largest);

/* steps.c */

/* Gives the level's steps their weights, with these for smoothing. */
void krill_set_weights(const krill_hierarchy *hierarchy, const krill_level *level,
                       const double w[KRILL_MOST_DEGREE]);

/* Describes a step with a level's matrix or one of its transfers. */
krill_relax_args krill_step_with(const krill_pass *pass, const krill_level *level,
                                 const krill_level_map *map, int32_t step, void *y);

/* Runs it, after filling the ghosts of x, which is a vector of the level `of_x`. If the map needs
 * csrmv, y is none of the inputs. */
void krill_run_step(const krill_pass *pass, const krill_level_map *map, const krill_level *of_x,
                    void *x, krill_relax_args step);

/* A step with the level's own matrix and its b, from x to y, or to the cycle's result. */
void krill_relax(const krill_pass *pass, const krill_level *level, int32_t step, void *x, void *y,
                 bool leaves);

/* The same as if the matrix were the identity. */
void krill_relax_alone(const krill_pass *pass, const krill_level *level, int32_t step, void *x,
                       void *y, bool leaves);

/* Returns x, which is also the cycle's result if it `leaves`. */
void *krill_end_with(const krill_pass *pass, const krill_level *level, void *x, bool leaves);

krill_level_vectors krill_vectors_of(const krill_pass *pass, const krill_level *level);

/* The one of the level's x and spare that is not this. */
void *krill_other_vector(const krill_pass *pass, const krill_level *level, const void *x);

/* rounding.c */

/* Whether the cycle's rounding is large enough to slow a Krylov method. */
krill_status krill_suffers_from_rounding(const void *hierarchy, bool *suffers);

/* cycle.c */

/* A cycle from this level down. It improves x, or zero, for the level's b, as a smoother does. */
void *krill_visit(const krill_pass *pass, const krill_level *level, void *x, bool leaves);

krill_operator krill_cycle_operator(const void *hierarchy, const krill_space *space);

#endif
