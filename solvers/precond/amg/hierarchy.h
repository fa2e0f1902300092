/* The steps that build and use the levels of a hierarchy, by the file of each. */
#ifndef KRILL_SOLVERS_PRECOND_AMG_HIERARCHY_H
#define KRILL_SOLVERS_PRECOND_AMG_HIERARCHY_H

#include "solvers/precond/amg/levels.h"
#include "src/distributed/number_table.h"

/* coarse.c */

/* The one that the options name, or if that cannot take the level, the smoother. */
const krill_coarse_solve *krill_coarse_solve_for(const krill_hierarchy *hierarchy,
                                                 const krill_level *level);

/* Whether the level is to be the last. */
bool krill_is_coarse_enough(const krill_hierarchy *hierarchy, const krill_level *level);

/* Up to this size, one rank is to hold all of the last level. */
int64_t krill_most_rows_solved_whole(const krill_hierarchy *hierarchy);
bool krill_coarse_solve_varies(const krill_options *options);

/* scale.c */

/* Chooses the finest level's factor. In a build, also the cycle's precision and the rows' weights.
 */
krill_status krill_analyse_finest(krill_hierarchy *hierarchy, bool is_build);

/* Fills a level's In and Out, ghosts included. */
krill_status krill_scale_level(const krill_hierarchy *hierarchy, const krill_level *level);

/* aggregate.c */

/* What a level's aggregates are found on: its guide, or the graph of its nodes. */
typedef struct krill_graph_of_nodes {
    krill_scaled matrix;
    int32_t type;
    const krill_halo *halo; /* or null */
    uint8_t *bytes;         /* kept, one for each entry */
} krill_graph_of_nodes;

krill_status krill_aggregate(const krill_hierarchy *hierarchy, const krill_level *level,
                             const krill_graph_of_nodes *graph, krill_aggregates *found);

/* nodes.c */

/* Gives the finest level its nodes, and refuses modes that do not fit. */
krill_status krill_find_nodes(krill_hierarchy *hierarchy, const krill_subject *subject);

/* node_graph.c */

/* Gives the level's ghosts their nodes, and the way down its graph. It fills `marks` for the rows,
 * which must outlast the graph. Once the ghosts have marks too, the second gives them leads. */
krill_status krill_make_node_graph(const krill_hierarchy *hierarchy, krill_level *level,
                                   int32_t *marks);
void krill_lead_ghosts(const krill_hierarchy *hierarchy, const krill_level *level);
void krill_give_back_graph(krill_context *context, krill_node_graph *graph);

/* Gives each unmarked row its node's row of a pattern, which it gives back. The result has borrowed
 * 64-bit starts and kept columns. */
krill_status krill_spread_to_rows(const krill_hierarchy *hierarchy, const krill_level *level,
                                  const krill_csr *of_nodes, krill_csr *of_rows);

/* modes.c */

/* For a level whose P has its pattern: keeps its modes on the rows that have a first column in T,
 * and replaces them by the coarse ones. */
krill_status krill_cut_modes(const krill_hierarchy *hierarchy, krill_level *level,
                             const int32_t *first_column, krill_level_modes *modes);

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

/* From a sample of the level's rows, sets its `line_gain` and `has_cut_lines`, and whether the
 * hierarchy `is_skew`. */
krill_status krill_sample_anisotropy(krill_hierarchy *hierarchy, krill_level *level);

/* lines.c */

/* The least share of the rows for which a level of lines is worth having at all. */
#define KRILL_LEAST_LINE_GAIN 0.03

/* If they bring the level's `line_gain`, gives it its lines, and aggregates along them. If
 * the ranks cut them, the level `only_moves` instead. */
krill_status krill_aggregate_lines(const krill_hierarchy *hierarchy, krill_level *level,
                                   krill_aggregates *found);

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
 * finest level's vectors. */
krill_status krill_reserve_workspace(krill_hierarchy *hierarchy, const krill_level *level,
                                     size_t bytes);

/* Room for a vector of the finest level beside those of the cycle. */
void *krill_scratch_vector(const krill_hierarchy *hierarchy);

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

/* Runs it, with the exchange of the ghosts of x. If the map needs csrmv, y is none of the inputs.
 */
void krill_run_step(const krill_pass *pass, const krill_level_map *map, void *x,
                    krill_relax_args step);

/* A step with the level's own matrix and its b, from x to y, or to the cycle's result. */
void krill_relax(const krill_pass *pass, const krill_level *level, int32_t step, void *x, void *y,
                 uint32_t flags);

/* The same as if the matrix were the identity. */
void krill_relax_alone(const krill_pass *pass, const krill_level *level, int32_t step, void *x,
                       void *y, uint32_t flags);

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
