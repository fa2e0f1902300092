/* The Galerkin product R A P whatever coarsening has made P. R's pattern is within P's transpose.
 */
#include "kernels/amg/prolong_modes.h"
#include "kernels/sparse/spgemm/spgemm.h"
#include "solvers/precond/amg/distributed.h"
#include "src/matrix/spgemm.h"
#include "src/matrix/transpose.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"

/* On a graph with no geometry, smoothing P can fill a coarse matrix. It may have this many times
 * the entries of the one before, unless it is small anyway. */
enum { MOST_GROWTH = 3, ENTRIES_THAT_ARE_FEW = 1 << 16 };

_Static_assert(KRILL_PLAIN_PLACES - KRILL_NARROW_ROW <= 0 &&
                   KRILL_MODE_PLACES - KRILL_NARROW_ROW <= 0,
               "P is narrow");

static krill_status keep_columns(krill_context *context, krill_csr *pattern) {
    pattern->columns = krill_new_indices(context, pattern->entries, false, KRILL_BLOCK_KEPT);
    return pattern->columns.data ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

/* Borrows P's columns, with those that R does without moved past the last. */
static krill_status thin_columns(const krill_hierarchy *hierarchy, krill_level *level,
                                 krill_indices *columns) {
    krill_context *context = hierarchy->context;
    krill_prolongator *prolongator = &level->down.prolongator;
    const krill_csr *p = &level->down.p.own;
    const int64_t rows = level->matrix.pattern.rows;
    *columns = krill_new_indices(context, p->entries, false, KRILL_BLOCK_BORROWED);
    prolongator->is_convective = krill_keep(context, rows, sizeof *prolongator->is_convective);
    if (!columns->data || !prolongator->is_convective) return KRILL_ERROR_MEMORY;
    krill_copy_indices(context, p->entries, p->columns, KRILL_IDENTITY, *columns);
    context->backend->prolong[hierarchy->type].find_convective(
        context->backend, rows,
        &(krill_find_convective_args){level->matrix, *prolongator, (int32_t)p->cols,
                                      columns->data});
    return KRILL_SUCCESS;
}

static krill_status plan_restriction(const krill_hierarchy *hierarchy, krill_level *level) {
    krill_context *context = hierarchy->context;
    krill_transfer_operators *down = &level->down;
    const krill_csr *p = &down->p.own;
    const bool is_thinned =
        !level->matrix.is_hermitian && !hierarchy->has_modes && !level->transposed;
    krill_staged transposed = {.format = KRILL_CSC,
                               .rows = p->cols + is_thinned,
                               .cols = p->rows,
                               .entries = p->entries,
                               .row = p->columns,
                               .column = p->row_start};
    if (is_thinned) KRILL_TRY(thin_columns(hierarchy, level, &transposed.row));
    krill_csr *r = &down->r;
    *r = (krill_csr){
        p->cols, p->rows, p->entries,
        krill_new_indices(context, transposed.rows + 1, p->row_start.wide, KRILL_BLOCK_KEPT),
        KRILL_IDENTITY};
    if (!r->row_start.data) return KRILL_ERROR_MEMORY;
    krill_indices source;
    KRILL_TRY(krill_order_by_rows(context, &transposed, false, r->row_start, &source));
    if (is_thinned) {
        krill_give_back(context, transposed.row.data);
        KRILL_TRY(krill_fetch_index(context, r->row_start, r->rows, &r->entries));
    }
    down->source = krill_new_indices(context, r->entries, source.wide, KRILL_BLOCK_KEPT);
    if (!down->source.data) return KRILL_ERROR_MEMORY;
    krill_copy_indices(context, r->entries, source, KRILL_IDENTITY, down->source);
    krill_give_back(context, source.data);

    const krill_indices row_of =
        krill_new_indices(context, p->entries, false, KRILL_BLOCK_BORROWED);
    if (!row_of.data) return KRILL_ERROR_MEMORY;
    KRILL_TRY(keep_columns(context, r));
    krill_expand_rows(context, p, row_of);
    krill_copy_indices(context, r->entries, row_of, down->source, r->columns);
    krill_give_back(context, row_of.data);
    return KRILL_SUCCESS;
}

/* The row starts are borrowed, and 64-bit. */
static krill_status count_product(krill_context *context, const krill_csr *a, const krill_csr *b,
                                  krill_csr *c, krill_spgemm_notes *notes) {
    *c = (krill_csr){.rows = a->rows,
                     .cols = b->cols,
                     .row_start =
                         krill_new_indices(context, a->rows + 1, true, KRILL_BLOCK_BORROWED)};
    return c->row_start.data ? krill_spgemm_count(context, a, b, c, notes) : KRILL_ERROR_MEMORY;
}

/* The rows of a node have the same blocks in A P, so the graph of the nodes finds them once. */
static krill_status plan_ap(const krill_hierarchy *hierarchy, krill_level *level, krill_csr *ap) {
    krill_context *context = hierarchy->context;
    krill_node_graph *graph = &level->down.graph;
    const krill_csr *p = &level->down.p.all;
    krill_csr a = level->matrix.pattern;
    if (graph->lead) {
        a = graph->matrix.pattern;
        a.cols = p->rows;
        /* Its values have done their work, and their room takes the columns. */
        a.columns = (krill_indices){(void *)graph->matrix.values, false, 0};
        krill_copy_indices(context, a.entries, (krill_indices){graph->lead, false, 0},
                           graph->matrix.pattern.columns, a.columns);
    }
    krill_spgemm_notes notes = {.b_is_narrow = true};
    KRILL_TRY(count_product(context, &a, p, ap, &notes));
    KRILL_TRY(keep_columns(context, ap));
    krill_spgemm_recall(context, &a, p, ap, notes);
    if (!graph->lead) return KRILL_SUCCESS;
    KRILL_TRY(krill_spread_to_rows(hierarchy, level, ap, ap));
    krill_give_back(context, graph->marks);
    krill_give_back_graph(context, graph);
    return KRILL_SUCCESS;
}

/* Gives a level whose pattern is that of its blocks' corners the whole one too. */
static krill_status expand_blocks(const krill_hierarchy *hierarchy, krill_level *level) {
    krill_context *context = hierarchy->context;
    const int32_t block = level->matrix.nodes.block;
    krill_csr *whole = &level->matrix.pattern;
    level->corners = *whole;
    whole->entries *= (int64_t)block * block;
    whole->row_start =
        krill_new_indices(context, whole->rows + 1, whole->entries > INT32_MAX, KRILL_BLOCK_KEPT);
    if (!whole->row_start.data) return KRILL_ERROR_MEMORY;
    KRILL_TRY(keep_columns(context, whole));
    context->backend->runtime.zero(context->backend, whole->row_start.data,
                                   krill_index_size(whole->row_start.wide));
    context->backend->blocked[hierarchy->type].expand_blocks(
        context->backend, whole->rows,
        &(krill_expand_blocks_args){
            level->corners, {block, block}, krill_team_bits_of(whole), *whole});
    return KRILL_SUCCESS;
}

/* If so, the build is to start again, with P unsmoothed from this level on. */
static bool has_grown_too_much(krill_hierarchy *hierarchy, const krill_level *level) {
    const int64_t from_here = KRILL_MOST_LEVELS + 1 - hierarchy->count;
    if (level[1].entries_in_all <= MOST_GROWTH * level->entries_in_all + ENTRIES_THAT_ARE_FEW ||
        hierarchy->plain_levels >= from_here)
        return false;
    hierarchy->plain_levels = from_here;
    return hierarchy->must_restart = true;
}

static krill_status plan_products(krill_hierarchy *hierarchy, krill_level *level,
                                  krill_level *coarse) {
    krill_context *context = hierarchy->context;
    krill_transfer_operators *down = &level->down;
    KRILL_TRY(plan_ap(hierarchy, level, &down->ap));
    KRILL_TRY(krill_keep_row_starts(context, &down->ap));

    krill_spgemm_notes notes = {.b_is_narrow = false};
    KRILL_TRY(count_product(context, &down->r, &down->ap, &down->rap, &notes));
    coarse->entries_in_all = down->rap.entries * down->width * down->width;
    if (!level->halo && has_grown_too_much(hierarchy, level)) return KRILL_SUCCESS;
    KRILL_TRY(krill_keep_row_starts(context, &down->rap));
    KRILL_TRY(keep_columns(context, &down->rap));
    krill_spgemm_recall(context, &down->r, &down->ap, &down->rap, notes);

    KRILL_TRY(krill_plan_coarse_sum(context, level));
    double entries = (double)coarse->matrix.pattern.entries * down->width * down->width;
    KRILL_TRY(krill_sum_over_ranks(context, 1, &entries));
    coarse->entries_in_all = (int64_t)entries;
    if (has_grown_too_much(hierarchy, level)) return KRILL_SUCCESS;
    hierarchy->count++;
    coarse->matrix.nodes.count = coarse->matrix.pattern.rows / coarse->matrix.nodes.block;
    if (down->width > 1) KRILL_TRY(expand_blocks(hierarchy, coarse));
    return krill_plan_ghost_rows(hierarchy, coarse);
}

krill_status krill_coarsen(krill_hierarchy *hierarchy, krill_level_modes *modes) {
    krill_level *level = &hierarchy->levels[hierarchy->count - 1];
    KRILL_TRY(level->coarsening->symbolic(hierarchy, level, modes));
    if (level[1].rows_in_all == 0) return KRILL_SUCCESS;
    KRILL_TRY(plan_restriction(hierarchy, level));
    return plan_products(hierarchy, level, level + 1);
}

static void multiply(const krill_hierarchy *hierarchy, krill_add_block_terms_args args,
                     bool b_is_narrow) {
    krill_context *context = hierarchy->context;
    const int32_t type = hierarchy->type;
    if (krill_is_blocked(args.shape))
        context->backend->blocked[type].add_block_terms(context->backend, args.c.rows, &args);
    else
        krill_spgemm_numbers(context, &args.a, &args.b, &args.c,
                             (krill_spgemm_values){type, args.a_values, args.b_values,
                                                   args.c_values, true, b_is_narrow});
}

krill_status krill_galerkin_product(const krill_hierarchy *hierarchy, const krill_level *level,
                                    double largest) {
    krill_context *context = hierarchy->context;
    krill_backend *backend = context->backend;
    const int32_t type = hierarchy->type;
    const krill_scaled *matrix = &level->matrix;
    const krill_transfer_operators *down = &level->down;
    const int32_t width = down->width;
    void *p = krill_p_values(hierarchy, level);
    void *r = down->r_values;
    void *ap = hierarchy->workspace.data;
    void *q = NULL;
    KRILL_TRY(level->coarsening->numeric(hierarchy, level, largest, p, ap, &q));
    KRILL_TRY(krill_extend_values(hierarchy, level, p));
    backend->prolong[type].fill_restriction(
        backend, down->r.entries,
        &(krill_fill_restriction_args){*matrix, width, down->r.columns, down->source, q, r});

    multiply(hierarchy,
             (krill_add_block_terms_args){
                 matrix->pattern, down->p.all, down->ap, {1, width}, matrix->values, p, ap},
             true);
    void *rap = down->values;
    double *mass = level[1].mass;
    if (level->halo) {
        rap = krill_borrow(context,
                           larger(down->rap.entries, down->parts.all.entries) * width * width,
                           (size_t)krill_type_size(type));
        mass = krill_borrow(context, down->r.rows, sizeof *mass);
        if (!rap || !mass) return KRILL_ERROR_MEMORY;
    }
    multiply(hierarchy,
             (krill_add_block_terms_args){down->r, down->ap, down->rap, {width, width}, r, ap, rap},
             false);
    backend->scale[type].sum_masses(backend, down->r.rows,
                                    &(krill_sum_masses_args){*matrix, level->mass, down->r, width,
                                                             down->restriction.team_bits, r, mass});
    if (!level->halo) return KRILL_SUCCESS;
    KRILL_TRY(krill_sum_coarse_parts(hierarchy, level, rap, mass));
    krill_give_back(context, rap);
    krill_give_back(context, mass);
    return krill_fill_ghost_rows(hierarchy, level + 1, false);
}
