/* The block diagonal that a smoother may take in place of the diagonal: lines, or else nodes. */
#include "solvers/precond/amg/hierarchy.h"

/* A block may be singular to within rounding, which its inverse must not amplify. */
static const double ROUNDINGS_OF_SHIFT = 16, SHIFT_IN_SINGLE_SETUP = 1e-3, LEAST_SHIFT = 1e-10;

/* In an unsymmetric block, a small pivot is no sign of a soft direction. */
static const double LEAST_UNSYMMETRIC_PIVOT = 0.1;

/* Without near-null vectors they would save no more iterations than they cost. */
krill_status krill_keep_node_factors(const krill_hierarchy *hierarchy, krill_level *level) {
    const krill_nodes *nodes = &level->matrix.nodes;
    level->node_factors.nodes = (krill_nodes){.block = 1, .count = level->matrix.pattern.rows};
    if (!hierarchy->has_modes || nodes->block == 1 || nodes->block > KRILL_WIDEST_BLOCK)
        return KRILL_SUCCESS;
    void *values =
        krill_keep(hierarchy->context, (nodes->count + KRILL_SLICE) * nodes->block * nodes->block,
                   (size_t)krill_type_size(hierarchy->cycle_type));
    level->node_factors =
        (krill_node_factors){*nodes, {values, krill_is_single(hierarchy->cycle_type)}};
    return values ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

void krill_factor_blocks(const krill_hierarchy *hierarchy, const krill_level *level,
                         const void *values) {
    if (krill_has_lines(level)) {
        krill_factor_lines(hierarchy, level, values);
        return;
    }
    krill_backend *backend = hierarchy->context->backend;
    const double shift =
        krill_is_single(hierarchy->type)
            ? SHIFT_IN_SINGLE_SETUP
            : fmax(ROUNDINGS_OF_SHIFT * krill_epsilon(hierarchy->cycle_type), LEAST_SHIFT);
    const krill_factor_nodes_args args = {level->matrix, level->node_factors, shift,
                                          level->matrix.is_hermitian ? shift / 2
                                                                     : LEAST_UNSYMMETRIC_PIVOT};
    backend->node_factors[hierarchy->type].factor_nodes(backend, args.factors.nodes.count, &args);
}

void krill_solve_blocks(const krill_hierarchy *hierarchy, const krill_level *level,
                        krill_block_solve solve) {
    krill_backend *backend = hierarchy->context->backend;
    const krill_solve_nodes_args args = {level->node_factors, solve};
    if (krill_has_lines(level))
        krill_solve_lines(hierarchy, level, solve);
    else
        backend->node_factors[hierarchy->cycle_type].solve_nodes(
            backend, args.factors.nodes.count << solve.width_bits, &args);
}
